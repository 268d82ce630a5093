import { formatDuration, formatSize } from '../../base/units.ts';
import type { FileStatus, TailStatus } from '../../connectors/files/follow/status.ts';
import { tableDrawer } from './rows.ts';

const GAUGES: [name: string, help: string, field: keyof FileStatus][] = [
  ['size_bytes', 'Bytes in the file.', 'size'],
  ['saved_bytes', 'Bytes confirmed as delivered.', 'saved'],
  ['lag_bytes', 'Bytes not yet confirmed.', 'lag'],
  ['age_seconds', 'How long the unconfirmed bytes have seen no progress.', 'age_seconds'],
  ['lost_bytes', 'Bytes that went before they were delivered.', 'lost'],
];

function prometheus({ running, files, lost }: TailStatus): string {
  const quoted = (text: string) => `"${text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const metric = (name: string, help: string, samples: string[]) =>
    `# HELP logkit_${name} ${help}\n# TYPE logkit_${name} gauge\n${samples.map((sample) => `logkit_${name}${sample}\n`).join('')}`;
  const labels = ({ file, path, stream }: FileStatus) =>
    `{file=${quoted(file)},path=${quoted(path)},stream=${quoted(stream)}}`;
  return [
    metric('running', 'Whether a tail is using the state.', [` ${Number(running)}`]),
    metric('lost_bytes', 'Bytes lost from all files, forgotten ones too.', [` ${lost}`]),
    ...GAUGES.map(([name, help, field]) =>
      metric(
        `file_${name}`,
        help,
        files.map((file) => `${labels(file)} ${file[field]}`),
      ),
    ),
  ].join('');
}

async function table({ running, files, lost }: TailStatus): Promise<string> {
  const draw = await tableDrawer();
  const rows = files.map(({ path, size, saved, lag, age_seconds: age, lost, state }) => [
    path,
    ...[size, saved, lag].map(formatSize),
    lag > 0 ? formatDuration(age * 1000) : undefined,
    formatSize(lost),
    state,
  ]);
  const lag = files.reduce((sum, file) => sum + file.lag, 0);
  const total = `tail is ${running ? '' : 'not '}running; ${formatSize(lag)} behind, ${formatSize(lost)} lost\n`;
  return draw(['file', 'size', 'saved', 'lag', 'age', 'lost', 'state'], rows) + total;
}

export const STATUS_VIEWS = {
  table,
  prometheus,
  json: ({ running, files }: TailStatus) => files.map((file) => `${JSON.stringify({ ...file, running })}\n`).join(''),
};
