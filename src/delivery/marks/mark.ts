import { Trouble } from '../../base/errors.ts';
import { Batch } from '../../records/batch.ts';
import type { Ending } from '../contracts.ts';

/** A point in a stream of records. Once everything before it is durable, the sink sends it back to the source. */
export interface Mark {
  /** The name of the source's socket, and the secret that opens it. */
  readonly socket: string;
  readonly token: string;
  /** Names the source's position. It repeats while nothing new is read. */
  readonly seq: number;
  /** The source's own clock, in milliseconds, so that time spent in a blocked pipe does not count as silence. */
  readonly clock: number;
  readonly seeks: boolean;
  readonly bounded: boolean;
  /** Streams with more waiting to be read; `*` is all of them. */
  readonly behind: readonly string[];
  /** The `@id` of the first record of each stream that some stage has not passed on. */
  readonly holds: readonly string[];
  readonly last?: Ending | undefined;
  /** In a last mark: for how many milliseconds each stream that may yet grow has been silent. */
  readonly silences?: Readonly<Record<string, number>> | undefined;
}

const VERSION = 1;
export const MARK_PREFIX = Buffer.from('{"@mark":');

// Each byte is written as a sign and a letter. No word or number can appear, for `grep -v` to trip on.
const SIGNS = '!#$%&()*+,;<=>?~';
const LETTERS = 'qzxjvkwyQZXJVKWY';

export function encodeMark(mark: Mark): string {
  const { socket, token, seq, clock, seeks, bounded, behind, holds, last, silences } = mark;
  let code = '';
  for (const byte of Buffer.from(
    JSON.stringify([
      VERSION,
      socket,
      token,
      seq,
      clock,
      seeks,
      bounded,
      behind,
      holds,
      last,
      ...(silences ? [silences] : []),
    ]),
  )) {
    code += SIGNS[byte >> 4]! + LETTERS[byte & 15]!;
  }
  return `${MARK_PREFIX}"${code}"}\n`;
}

/** Undefined if the line is not a mark. Keys that a foreign stage added after it are ignored. */
export function decodeMark(line: string): Mark | undefined {
  const code = /^\{"@mark":"([^"]+)"/.exec(line)?.[1] ?? '';
  const bytes = Buffer.alloc(code.length >> 1);
  for (let at = 0; at < bytes.length; at++)
    bytes[at] = (SIGNS.indexOf(code[2 * at]!) << 4) | LETTERS.indexOf(code[2 * at + 1]!);
  let parts: unknown;
  try {
    parts = JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
  if (!Array.isArray(parts)) return undefined;
  const [version, socket, token, seq, clock, seeks, bounded, behind, holds, last, silences] = parts;
  if (version > VERSION) throw new Trouble('the source is a newer logkit. Use one version for the whole pipeline.');
  const valid =
    [socket, token].every((name) => typeof name === 'string' && /^[0-9a-f]{0,32}$/.test(name)) &&
    [seq, clock].every(Number.isFinite) &&
    [behind, holds].every((list) => Array.isArray(list) && list.every((item) => typeof item === 'string')) &&
    [null, 'complete', 'stopped', 'failed'].includes(last);
  return valid
    ? {
        socket,
        token,
        seq,
        clock,
        seeks: !!seeks,
        bounded: !!bounded,
        behind,
        holds,
        last: last ?? undefined,
        silences,
      }
    : undefined;
}

/** The numbers of the records that start with a prefix of the form `{"@…`. */
export function recordsStartingWith(batch: Batch, prefix: Buffer): number[] {
  const { bytes, ends } = batch;
  const found = [];
  for (let record = 0, start = 0; record < ends.length; start = ends[record++]!) {
    if (bytes[start + 2] === 0x40 && prefix.equals(bytes.subarray(start, start + prefix.length))) found.push(record);
  }
  return found;
}

/** Puts a space into any record that starts as a mark does, so that data cannot pose as one. */
export function defused(batch: Batch): Batch {
  if (recordsStartingWith(batch, MARK_PREFIX).length === 0) return batch;
  return new Batch(Buffer.from(batch.text.replace(/(^|\n)\{(?="@mark":)/g, '$1{ '), 'latin1'));
}
