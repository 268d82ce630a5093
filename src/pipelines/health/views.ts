import { harmless, plural } from '../../base/text.ts';
import { formatDuration, formatSize } from '../../base/units.ts';
import { tableDrawer } from '../../cli/terminal/rows.ts';
import type { Health } from './health.ts';

/** A row for each file, and for each pipeline that has none to show. */
export function healthJson(all: readonly Health[]): string {
  const rows = all.flatMap(({ files, ...own }): object[] =>
    files.length > 0 ? files.map((file) => ({ ...file, running: own.running, pipeline: own.pipeline })) : [own],
  );
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

/** The files of all the pipelines, and then a line for each pipeline. */
export async function healthTable(all: readonly Health[]): Promise<string> {
  const rows = all
    .flatMap(({ files }) => files)
    .map(({ path, size, saved, lag, age_seconds: age, lost, state }) => [
      path,
      ...[size, saved, lag].map(formatSize),
      lag > 0 ? formatDuration(age * 1000) : undefined,
      formatSize(lost),
      state,
    ]);
  const columns = ['file', 'size', 'saved', 'lag', 'age', 'lost', 'state'];
  return (rows.length > 0 ? (await tableDrawer())(columns, rows) : '') + all.map(lineOf).join('');
}

function lineOf(health: Health): string {
  const { pipeline, state, healthy, lag, lost, read, confirmed_seconds_ago: confirmed } = health;
  const counts = {
    dropped: health.dropped,
    'set aside': health.dead_letters,
    retried: health.retries,
    restarted: health.restarts ?? 0,
  };
  const facts = [
    `${formatSize(lag)} behind`,
    `${formatSize(lost)} lost`,
    `${plural(read, 'record')} read`,
    ...Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${what} ${count.toLocaleString('en-US')}` : [])),
    ...(confirmed === undefined
      ? []
      : [`last confirmed ${confirmed ? `${formatDuration(confirmed * 1000)} ago` : 'just now'}`]),
  ];
  return `${harmless(pipeline)}: ${state}, ${healthy ? 'healthy' : 'NOT HEALTHY'}; ${facts.join(', ')}\n`;
}
