import { formatDuration } from '../../base/units.ts';
import { Batch } from '../../records/batch.ts';
import { Refusal } from '../refusal.ts';
import { queryLine, readQuestion } from '../search/question.ts';
import type { Question } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';

/** The rows that the Spark job keeps, if they answer the question. It stops reading once it has more than `most`. */
export async function storedWindows(input: OfSource & Question, job: Job, most: number) {
  const { source, since, until, tz, top } = input;
  const { search, stats, column } = readQuestion(input);
  const { windowResults } = await import('../../store/hbase/windows.ts');
  const results = await windowResults(job.store, source);
  if (!results) throw new Refusal(404, `no Spark job keeps windows for ${source}. See logkit spark submit --window.`);

  const { by, of, percentiles, where, window } = results.question;
  const covered =
    by.join() === stats.by.join() &&
    stats.of.every((field) => of.includes(field)) &&
    stats.percentiles.every((percent) => percentiles.includes(percent)) &&
    (!search.expression || input.q === where);
  if (!covered) {
    const figures =
      of.length > 0 ? `, and sum, min, max, mean and p${percentiles.join(', p')} of ${of.join(', ')}` : '';
    const kept = `${by.length > 0 ? `by ${by.join(', ')}` : 'with no groups'} for each ${formatDuration(window)}`;
    throw new Refusal(
      400,
      `the Spark job keeps the count${figures}, ${kept}. Ask for that with no filter, or ask the events.`,
    );
  }
  if (where && !search.expression) job.report.warn(`the Spark job counts only the events that match: ${where}`);

  const figureIn = (json: string): number => JSON.parse(json)[column] ?? Number.NEGATIVE_INFINITY;
  const lines: string[] = [];
  for await (const rows of results.windows(search.range, job.signal)) {
    for (const row of rows.sort((a, b) => figureIn(b) - figureIn(a)).slice(0, top)) lines.push(row);
    if (lines.length > most) break;
  }
  return {
    batch: Batch.of(lines),
    window: formatDuration(window),
    period: { amount: window, unit: 'ms' as const },
    q: where ?? undefined,
    command: queryLine(job.settings.store, source, { since, until, tz }, { stats: true }),
  };
}
