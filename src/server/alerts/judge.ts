// One round of an alert: the events since the round before go through the stage of `logkit alert`.
import { DURATION_UNITS } from '../../base/units.ts';
import { STEPS } from '../../questions/alert/rule.ts';
import { AlertStage, type SavedAlert } from '../../questions/alert/stage.ts';
import { eventsOf } from '../../store/search/found.ts';
import { search } from '../../store/search/search.ts';
import { rowsOf } from '../reports/summaries.ts';
import { groupTerm } from '../search/groups.ts';
import { readScope } from '../search/question.ts';
import { narrowed } from '../search/terms.ts';
import type { AlertChange, AlertSpec } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { readRule } from './rule.ts';

const { m: MINUTE, d: DAY } = DURATION_UNITS;
/** An event is in the store within this time of being written. */
const STORING_MS = 3000;
/** Each round reads so much again, or a window if that is less, for events that were stored late. */
const LOOK_BACK_MS = 15 * MINUTE;
/** After a pause, a round takes no more of the log than this, so that it ends in time. */
const LONGEST_ROUND_MS = 60 * MINUTE;
/** The patterns of so many events of the day before are known from the start. */
const LEARNT = 100_000;

/** What one round leaves for the next. */
export interface Judged {
  /** Where the first round began to read. No window has counted an earlier event. */
  began?: number | undefined;
  until: number;
  saved: SavedAlert;
}

export interface Change extends AlertChange {
  /** What is firing: a group, or a pattern. */
  subject: string;
  /** The record of `logkit alert`. */
  record: string;
}

export async function judge(
  { source, spec, before }: OfSource & { spec: AlertSpec; before: Judged | undefined },
  job: Job,
) {
  const rule = readRule(spec);
  const { window, newPatterns } = rule;
  const { zone } = readScope(spec);
  const now = Date.now() - STORING_MS;
  const until = before ? Math.max(before.until, Math.min(now, before.until + LONGEST_ROUND_MS)) : now;
  const learns = newPatterns && !before;
  const since = before ? before.until - Math.min(window, LOOK_BACK_MS) : until - (learns ? DAY : window);
  const needsAll = rule.above?.isShare || rule.below?.isShare;
  const query = {
    sources: [source],
    range: { since, until },
    zone,
    expression: needsAll ? undefined : rule.expression,
  };
  const stage = new AlertStage(
    { ...rule, name: spec.title, zone, until, now: () => until, saved: before?.saved },
    job.report,
  );
  for await (const found of search(
    job.store,
    { ...query, ...(learns ? { limit: LEARNT } : { order: 'oldest' }) },
    job.report,
    job.signal,
  ))
    stage.push(eventsOf(found));

  const records = stage.end();
  const judged: Judged = { began: before ? before.began : since, until, saved: stage.saved() };
  const endOfLastStep = Math.round(((Math.floor((until * STEPS) / window) + 1) * window) / STEPS);
  const changes = rowsOf(records, (row): Change => {
    const time = Date.parse(row.text('time')!);
    // A change has the time at which its step ends, or if the step is still filling, that of its newest event.
    const end = time === judged.saved.clock?.front ? endOfLastStep : time;
    const term = spec.by ? groupTerm(spec.by, row.json(`_${spec.by}`) ?? row.json(spec.by) ?? 'null') : '';
    return {
      time,
      alert: row.text('alert') as Change['alert'],
      message: row.text('message')!,
      q: narrowed(spec.q, term),
      since: Math.max(end - window, judged.began ?? Number.NEGATIVE_INFINITY),
      until: Math.min(end, until),
      subject: newPatterns ? row.text('pattern')! : term,
      record: String(row),
    };
  });
  return {
    judged,
    changes: learns ? [] : changes,
    behind: until < now,
    doubt: job.report.status ? job.warnings.join('; ') : undefined,
  };
}
