import type { FileStatus } from '../../connectors/files/follow/status.ts';
import type { Health } from './health.ts';

/** A name that ends in `_total` is a counter, and any other a gauge. */
const OF_PIPELINES: [name: string, help: string, value: (health: Health) => number | boolean | undefined][] = [
  ['running', 'Whether the pipeline is running.', ({ running }) => running],
  ['healthy', 'Whether the pipeline has no problems.', ({ healthy }) => healthy],
  ['lag_bytes', 'Bytes in files and queues that are not yet confirmed.', ({ lag }) => lag],
  ['age_seconds', 'How long unconfirmed records have seen no progress.', ({ age_seconds }) => age_seconds],
  ['confirmation_age_seconds', 'How long ago the sink last confirmed.', (health) => health.confirmed_seconds_ago],
  ['retrying_seconds', 'How long the sink has been unable to deliver.', ({ retrying_seconds }) => retrying_seconds],
  ['records_read_total', 'Records that the source has given.', ({ read }) => read],
  ['retries_total', 'Failed tries to deliver.', ({ retries }) => retries],
  ['records_dropped_total', 'Records that a filter or another stage left out.', ({ dropped }) => dropped],
  ['dead_letters_total', 'Records that were set aside.', ({ dead_letters }) => dead_letters],
  [
    'dead_letter_files',
    'Dead-letter files that are yet to be sent again.',
    (health) => health.dead_letter_files.length,
  ],
  ['lost_bytes', 'Bytes lost from all files, forgotten ones too.', ({ lost }) => lost],
  ['unreadable_paths', 'Wanted files and folders that are not being read.', ({ unreadable }) => unreadable],
  ['unmatched_patterns', 'Globs and regular expressions that match no file.', ({ unmatched }) => unmatched],
  ['restarts_total', 'How often the pipeline has been started again.', ({ restarts }) => restarts],
];

const OF_FILES: [name: string, help: string, field: keyof FileStatus][] = [
  ['file_size_bytes', 'Bytes in the file.', 'size'],
  ['file_saved_bytes', 'Bytes confirmed as delivered.', 'saved'],
  ['file_lag_bytes', 'Bytes not yet confirmed.', 'lag'],
  ['file_age_seconds', 'How long the unconfirmed bytes have seen no progress.', 'age_seconds'],
  ['file_lost_bytes', 'Bytes that went before they were delivered.', 'lost'],
];

type Sample = [labels: Record<string, string>, value: number];

export function metric(name: string, help: string, samples: readonly Sample[]): string {
  const quoted = (text: string) => `"${text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const lines = samples.map(([labels, value]) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${quoted(text)}`);
    return `logkit_${name}${pairs.length > 0 ? `{${pairs.join(',')}}` : ''} ${value}\n`;
  });
  const type = name.endsWith('_total') ? 'counter' : 'gauge';
  return lines.length > 0 ? `# HELP logkit_${name} ${help}\n# TYPE logkit_${name} ${type}\n${lines.join('')}` : '';
}

/** Prometheus's text format. If `named`, each sample has the label `pipeline`. */
export function metricsOf(all: readonly Health[], named: boolean): string {
  const labelsOf = ({ pipeline }: Health): Sample[0] => (named ? { pipeline } : {});
  const ofPipelines = OF_PIPELINES.map(([name, help, value]) => {
    const known = all.filter((health) => value(health) !== undefined);
    return metric(
      name,
      help,
      known.map((health) => [labelsOf(health), Number(value(health))]),
    );
  });
  const files = all.flatMap((health) =>
    health.files.map((row) => ({
      row,
      labels: { ...labelsOf(health), file: row.file, path: row.path, stream: row.stream },
    })),
  );
  const ofFiles = OF_FILES.map(([name, help, field]) =>
    metric(
      name,
      help,
      files.map(({ row, labels }) => [labels, Number(row[field])]),
    ),
  );
  return [...ofPipelines, ...ofFiles].join('');
}
