// From an entry of systemd's journal, as journalctl writes it in JSON, to a record.
import { createHash } from 'node:crypto';

/** A value that is not plain text is a list of bytes, and a field that is given twice is a list of values. */
type Value = string | number[] | (string | number[])[] | null;
export type Entry = Record<string, Value> & { __CURSOR: string; __REALTIME_TIMESTAMP: string };

function decoded(value: Value | undefined): string | string[] | undefined {
  if (!Array.isArray(value)) return value ?? undefined;
  if (value.every((item) => typeof item === 'number')) return Buffer.from(value).toString();
  return value.map((item) => decoded(item) as string);
}

/** Has the usual names beside the journal's own. There is no `level`: one in the text says more than `PRIORITY`. */
export function recordOf(entry: Entry): string {
  const text = (name: string) => [decoded(entry[name])].flat()[0];
  const microseconds = BigInt(entry.__REALTIME_TIMESTAMP);
  const finer = String(microseconds % 1000n).padStart(3, '0');
  const program = text('SYSLOG_IDENTIFIER') ?? text('_COMM');
  const pid = text('_PID') ?? text('SYSLOG_PID');
  const record: Record<string, unknown> = {
    time: new Date(Number(microseconds / 1000n)).toISOString().replace('Z', `${finer}Z`),
    message: [decoded(entry.MESSAGE) ?? ''].flat().join('\n'),
    host: text('_HOSTNAME'),
    program,
    pid: /^\d{1,10}$/.test(pid ?? '') ? Number(pid) : undefined,
    unit: text('_SYSTEMD_USER_UNIT') ?? text('_SYSTEMD_UNIT'),
  };
  for (const [name, value] of Object.entries(entry))
    if (name !== 'MESSAGE' && !name.startsWith('__')) record[name] = decoded(value);
  // A cursor names a series of entries and a number in it. Each process is a stream, so that its lines can be joined.
  const [, series, number = '0'] = /^s=(\w+);i=([\da-f]+)/.exec(entry.__CURSOR) ?? [];
  const stream = createHash('sha256').update(JSON.stringify([series, record.host, program, pid]));
  record['@id'] = `${stream.digest('hex').slice(0, 16)}:${BigInt(`0x${number}`)}`;
  return JSON.stringify(record);
}
