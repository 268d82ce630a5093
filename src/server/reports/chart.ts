import { Zone } from '../../base/zone.ts';
import { lengthOf } from '../../questions/stats/windows/windows.ts';
import { textOf } from '../../records/fields.ts';
import { Refusal } from '../refusal.ts';
import { groupTerm } from '../search/groups.ts';
import { explainEmpty } from '../search/matches.ts';
import { readQuestion } from '../search/question.ts';
import { narrowed, negated } from '../search/terms.ts';
import type { Chart, Question } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { sparkFigures } from './spark-figures.ts';
import { checkRows, endOf, MAX_ROWS, statsLine } from './summaries.ts';
import { edgesOf, endOfAllTime } from './time-axis.ts';
import { type Figure, keyOf, OTHER, topGroups } from './top-groups.ts';

function described(figures: Figure[], by: string | undefined, filter = ''): Chart['groups'] {
  const terms = figures.flatMap(({ json }) => (by && json !== OTHER ? groupTerm(by, json) : []));
  return figures.map(({ json, count, value }, at) => {
    if (json === OTHER)
      return { label: '(other)', other: true, q: narrowed(filter, terms.map(negated).join(' ')), count, value };
    return {
      label: by ? (textOf(json) ?? '(none)') : 'all events',
      q: narrowed(filter, terms[at] ?? ''),
      count,
      value,
    };
  });
}

/** A report as it is drawn. Each figure is the one of `stats`, and comes with the filter and the range of its events. */
export async function chart(input: OfSource & Question, job: Job): Promise<Chart> {
  const { search, stats, column } = readQuestion(input);
  const { since } = search.range;
  const now = Date.now();
  const until = await endOf({ ...search, sources: [input.source] }, job);
  const query = { ...search, sources: [input.source], range: { since, until } };
  const { groups, windows, period, window, q, command } = input.stored
    ? await sparkFigures(input, column, job)
    : {
        ...(await topGroups(input, query, job)),
        period: stats.window,
        window: stats.window && input.window,
        q: input.q,
        // The command's --top is of each window, so without it the rows hold all that is drawn.
        command: statsLine(stats.window ? { ...input, top: undefined } : input, job),
      };
  if (groups.every(({ count }) => count === 0)) await explainEmpty(input, job);

  let edges: number[] = [];
  if (period && windows.size > 0) {
    const starts = [...windows.keys()].sort((a, b) => a - b);
    const [oldest, newest] = [starts[0]!, starts.at(-1)!];
    const first = Number.isFinite(since) ? Math.min(since, oldest) : oldest;
    const open = Number.isFinite(since) ? now : endOfAllTime(oldest - lengthOf(period), newest, now);
    const last = Math.max(newest, input.until ? until - 1 : open);
    if ((last - first) / lengthOf(period) > MAX_ROWS)
      throw new Refusal(400, `a chart has at most ${MAX_ROWS} windows. Choose longer ones, or less time.`);
    edges = edgesOf(first, last, period, input.stored ? Zone.utc : search.zone);
    if (!input.until && edges.at(-1)! <= now)
      job.report.warn(`no event matches after ${search.zone.iso(edges.at(-1)!)}; the silence since then is not drawn`);
  }

  const ordered = [...groups.filter(({ json }) => json !== OTHER), ...groups.filter(({ json }) => json === OTHER)];
  const places = new Map(ordered.map((figure, at) => [keyOf(figure), at]));
  const cells = edges.flatMap((start, at) =>
    (windows.get(start) ?? []).map((figure) => ({
      window: at,
      group: places.get(keyOf(figure))!,
      count: figure.count,
      value: figure.value,
    })),
  );
  checkRows(cells.length);
  // A kept window is whole, even where the range cuts through it.
  const [from, to] = input.stored ? [edges[0] ?? since, edges.at(-1) ?? until] : [since, until];
  return {
    column,
    window,
    edges,
    cells,
    command,
    until: to,
    since: Number.isFinite(from) ? from : undefined,
    groups: described(ordered, input.by, q),
    warnings: job.warnings,
  };
}
