// The figures of a chart: those of the top groups of the whole range, and those of all the others together.
import { toNumber } from '../../base/number.ts';
import { type Report, unheard } from '../../base/report.ts';
import { ChosenEvents } from '../../questions/chosen-events.ts';
import { Grouper, Groups } from '../../questions/stats/groups.ts';
import { STATS_DEFAULTS } from '../../questions/stats/stage.ts';
import { startOfPeriod } from '../../reading/time/instants.ts';
import { sameness } from '../../reading/value/group.ts';
import { Batch } from '../../records/batch.ts';
import { eventsOf } from '../../store/search/found.ts';
import { type Query, search } from '../../store/search/search.ts';
import { readQuestion } from '../search/question.ts';
import type { Question } from '../shapes.ts';
import type { Job } from '../workers/job.ts';
import { checkRows, MAX_MEMORY, rowsOf } from './summaries.ts';

/** The JSON that stands for the value of every group outside the top. */
export const OTHER = '"\\u0000other"';

export interface Figure {
  /** The value of the field that groups, as JSON. */
  json: string;
  count: number;
  value: number | undefined;
}

export interface Figures {
  /** Of the whole range, the largest first. */
  groups: Figure[];
  /** By the window's start. */
  windows: Map<number, Figure[]>;
}

export const keyOf = ({ json }: Figure): string => sameness(json);

export function figuresIn(rows: Batch, by: string | undefined, column: string) {
  return rowsOf(rows, (row) => ({
    time: Date.parse(row.text('time') ?? ''),
    json: (by && row.json(by)) || 'null',
    count: Number(row.text('count')),
    value: toNumber(row.text(column) ?? ''),
  }));
}

/** One reading of the events. Without `kept`, it gives up on windows once there are more groups than the top. */
async function read(question: Question, query: Query, job: Job, report: Report, kept?: ReadonlySet<string>) {
  const { search: scope, stats, column } = readQuestion(question);
  const { top = Number.POSITIVE_INFINITY, window } = stats;
  const { zone } = scope;
  const regroup = kept && ((json: string) => (kept.has(sameness(json)) ? json : OTHER));
  const options = { ...STATS_DEFAULTS, ...stats, zone, regroup, distinct: [], top: undefined, maxMemory: MAX_MEMORY };
  const [inAll, inWindows] = [new Grouper(options, report), new Grouper(options, unheard())];
  const chosen = new ChosenEvents({ zone }, [...stats.by, ...stats.of], report);
  const all = new Groups();
  const windows = new Map<number, Groups>();
  const fits = () => kept !== undefined || (all.groups <= top && !all.overflow);
  for await (const found of search(job.store, query, report, job.signal)) {
    chosen.visit(eventsOf(found), (event) => {
      inAll.add(all, event);
      if (!window || !fits()) return true;
      const start = startOfPeriod(event.time()!, window, zone);
      if (!windows.has(start)) windows.set(start, new Groups());
      inWindows.add(windows.get(start)!, event);
      return true;
    });
    inAll.checkMemory();
    inWindows.checkMemory();
    checkRows(windows.size);
  }
  chosen.finish();
  inAll.finish();
  const figures = (rows: string[]) => figuresIn(Batch.of(rows), question.by, column);
  return {
    whole: fits(),
    groups: figures(inAll.rows(all, '', kept ? top + 1 : top)),
    windows: new Map([...windows].map(([start, groups]) => [start, figures(inWindows.rows(groups))])),
  };
}

/** Which groups are the top is known only at the end. If there are more, the events are read a second time. */
export async function topGroups(question: Question, query: Query, job: Job): Promise<Figures> {
  const first = await read(question, query, job, job.report);
  return first.whole ? first : read(question, query, job, unheard(), new Set(first.groups.map(keyOf)));
}
