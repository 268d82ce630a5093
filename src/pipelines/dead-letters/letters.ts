import { createReadStream, existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { Trouble } from '../../base/errors.ts';
import { statePath } from '../../base/paths.ts';
import type { Report } from '../../base/report.ts';
import type { Emit } from '../../delivery/contracts.ts';
import { emitOutput } from '../../delivery/feeds/program-output.ts';
import { resendingPath } from '../../delivery/health/record.ts';
import { DEAD_SUFFIX, type DeadNote } from '../../delivery/sinks/dead-letters.ts';
import { MISS, type Selector } from '../../language/filter/selector.ts';
import { Batch } from '../../records/batch.ts';
import { LogRecord } from '../../records/record.ts';

/** Past this many rows for one file, further reasons share a row for each command. */
const MAX_REASONS = 1000;

/** The records of one file that one command set aside for one reason, numbers apart. */
export interface Row {
  count: number;
  command: string;
  to: string | undefined;
  reason: string;
  first: string;
  last: string;
  file: string;
}

/** The dead-letter files that commands use by default. */
export function defaultFiles(): string[] {
  const names = existsSync(statePath()) ? readdirSync(statePath()) : [];
  const paths = names.map((name) => statePath(name.replace(/\.resending$/, '')));
  return [...new Set(paths.filter((path) => path.endsWith(DEAD_SUFFIX)))].sort();
}

/** A dead-letter file, and before it what an interrupted resend has left of it. */
export const piecesOf = (file: string): string[] => [resendingPath(file), file].filter(existsSync);

export function readLetters(path: string, report: Report, emit: Emit, start = 0, end?: number): Promise<void> {
  return emitOutput(createReadStream(path, { start, ...(end && { end: end - 1 }) }), { name: path, report }, emit);
}

/** Says of each letter in a batch whether it is wanted. */
export type Choice = (batch: Batch) => boolean[];

export const matching =
  (selector: Selector): Choice =>
  (batch) =>
    Array.from(selector.judge(batch), (verdict) => verdict !== MISS);

/** The letters for one destination, and those that name none. A template is the same with and without its fallbacks. */
export function meantFor(destination: string): Choice {
  const bare = (template: string) => template.replace(/\|[^{}]*\}/g, '}');
  const isMeant = (batch: Batch, number: number) =>
    bare(new LogRecord(batch, number).text('@dead.to') ?? destination) === bare(destination);
  return (batch) => Array.from(batch.ends, (_, number) => isMeant(batch, number));
}

/** The chosen letters, or with `wanted` false the others. With no choice, all are chosen. */
export function chosen(batch: Batch, choice: Choice | undefined, wanted = true): Batch {
  if (!choice) return wanted ? batch : Batch.empty;
  return Batch.concat(choice(batch).flatMap((isChosen, at) => (isChosen === wanted ? batch.slice(at, at + 1) : [])));
}

export async function listLetters(file: string, choice: Choice | undefined, report: Report): Promise<Row[]> {
  const rows = new Map<string, Row>();
  const add = ({ command, to, reason, time }: DeadNote) => {
    const kind = `${command} ${to} ${reason.replace(/\d+/g, '')}`;
    const [key, shown] = rows.has(kind) || rows.size < MAX_REASONS ? [kind, reason] : [command, 'other reasons'];
    const row = rows.get(key) ?? { count: 0, command, to, reason: shown, first: time, last: time, file: resolve(file) };
    rows.set(key, Object.assign(row, { count: row.count + 1, last: time }));
  };
  for (const path of piecesOf(file)) {
    await readLetters(path, report, async (all) => {
      const batch = chosen(all, choice);
      for (let number = 0; number < batch.count; number++) {
        const { '@dead': note, message } = JSON.parse(batch.line(number).toString());
        if (typeof note?.reason === 'string') add(note);
        // A kill can leave half a letter at the end. It was never confirmed, so its source gives it again.
        else if (!String(message).startsWith('{"@dead"'))
          throw new Trouble(`${path} is not a dead-letter file: it has a line with no @dead`);
      }
    });
  }
  return [...rows.values()].sort((a, b) => b.count - a.count);
}
