// The index of a table's words: a header, and a filter for each row group. docs/store.md gives the format. A search
// reads only a few pages of it, so each page has a check of its own.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { errorCode, reason } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import type { Scan } from '../../store.ts';
import { hash } from '../key.ts';
import { indexPath, type StoreFile } from '../layout.ts';
import type { Group } from '../reader.ts';
import { bitsOf, LEAST_FILTER } from './pieces.ts';

const VERSION = 1;
const PAGE = LEAST_FILTER;
const CHECK = 4;
/** Of one text, so many bits are tested. More would rule out no more. */
const MOST_BITS = 48;
const MOST_TEXTS = 256;

interface Header {
  version: number;
  groups: (Group & { pages: number })[];
}

/** What a row group must have: for every list, all the bits of one of its texts. */
export type Needs = readonly (readonly (readonly number[])[])[];

export function needsOf({ literals = [], numbers = [] }: Pick<Scan, 'literals' | 'numbers'>): Needs {
  // With an exponent, a number is spelled without the zeros at its end.
  const lists = [...literals, ...numbers.map((list) => list.map((number) => number.replace(/0+$/, '')))];
  return lists
    .filter((texts) => texts.length > 0 && texts.length <= MOST_TEXTS)
    .map((texts) =>
      texts.map(bitsOf).map((bits) => bits.filter((_, at) => at % Math.ceil(bits.length / MOST_BITS) === 0)),
    )
    .filter((texts) => texts.every((bits) => bits.length > 0));
}

/** A block's check also covers its place in the file, and which table the file is for. */
const checkOf = (block: Uint8Array, offset: number, { checksum }: StoreFile) =>
  hash(
    new DataView(block.buffer, block.byteOffset),
    0,
    block.length,
    Number.parseInt(checksum.slice(0, 8), 16) ^ offset,
  );

export function encodeIndex(table: StoreFile, groups: readonly (readonly [Group, Uint8Array])[]): Buffer {
  const header: Header = {
    version: VERSION,
    groups: groups.map(([group, { length }]) => ({ ...group, pages: length / PAGE })),
  };
  const text = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(4);
  length.writeUInt32LE(text.length);
  const pages = groups.flatMap(([, filter]) =>
    Array.from({ length: filter.length / PAGE }, (_, page) => filter.subarray(page * PAGE, (page + 1) * PAGE)),
  );
  const blocks = [length, text, ...pages];
  const file = Buffer.alloc(blocks.reduce((size, block) => size + block.length + CHECK, 0));
  let offset = 0;
  for (const block of blocks) {
    file.set(block, offset);
    offset = file.writeInt32LE(checkOf(block, offset, table), offset + block.length);
  }
  return file;
}

/** Opens a table's index, and gives `work` its groups, each with a way to read its pages. Throws if it is damaged. */
function withIndex<Result>(
  table: StoreFile,
  work: (groups: { group: Group; pages: number; page(number: number): Buffer }[]) => Result,
): Result {
  const fd = openSync(indexPath(table.path), 'r');
  try {
    const { size } = fstatSync(fd);
    const block = (offset: number, length: number) => {
      if (offset + length + CHECK > size) throw new Error('it is cut short');
      const bytes = Buffer.alloc(length + CHECK);
      readSync(fd, bytes, 0, bytes.length, offset);
      if (bytes.readInt32LE(length) !== checkOf(bytes.subarray(0, length), offset, table))
        throw new Error('it is damaged');
      return bytes.subarray(0, length);
    };
    const length = block(0, 4).readUInt32LE();
    const header: Header = JSON.parse(block(4 + CHECK, length).toString());
    if (header.version !== VERSION) throw new Error(`it has version ${header.version}`);
    let next = 4 + CHECK + length + CHECK;
    return work(
      header.groups.map(({ pages, ...group }) => {
        const start = next;
        next += pages * (PAGE + CHECK);
        return { group, pages, page: (number) => block(start + number * (PAGE + CHECK), PAGE) };
      }),
    );
  } finally {
    closeSync(fd);
  }
}

/** The row groups that may have a wanted row, out of how many. Undefined if the index cannot tell. */
export function lookUp(table: StoreFile, needs: Needs, report: Report): { groups: Group[]; of: number } | undefined {
  if (!table.indexed || needs.length === 0) return undefined;
  try {
    return withIndex(table, (all) => {
      const groups = all.flatMap(({ group, pages, page }) => {
        const isSet = (bit: number) => {
          const byte = (bit >>> 3) & (pages * PAGE - 1);
          return (page(Math.floor(byte / PAGE))[byte % PAGE]! & (1 << (bit & 7))) !== 0;
        };
        return needs.every((texts) => texts.some((bits) => bits.every(isSet))) ? group : [];
      });
      return { groups, of: all.length };
    });
  } catch (error) {
    if (errorCode(error) !== 'ENOENT')
      report.warnOnce(
        'index',
        `cannot use ${indexPath(table.path)}: ${reason(error)}. The answer is whole, but slower. logkit store compact makes it again.`,
      );
    return undefined;
  }
}

export function isIndexSound(table: StoreFile): boolean {
  try {
    withIndex(table, (groups) => {
      for (const { pages, page } of groups) for (let number = 0; number < pages; number++) page(number);
    });
    return true;
  } catch {
    return false;
  }
}
