// The arguments and the wiring of the questions that pass events on, or take an optional filter.
import { existsSync } from 'node:fs';
import type { Report } from '../../base/report.ts';
import { formatSize, parseSize, within } from '../../base/units.ts';
import type { Part, Sink } from '../../delivery/contracts.ts';
import { type Input, questionInput } from '../../input/file-arguments.ts';
import { type Expression, parseFilter } from '../../language/filter/syntax.ts';
import { type Gatherer, gathering } from '../../questions/gathering.ts';
import { DEFAULT_SORT_MEMORY } from '../../questions/sort/disk-sorter.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import { type Values, value } from '../declaration.ts';
import { parseOptions, type readingFlags, readingOptions } from './reading.ts';

/** A misspelt file is better reported as missing than taken for a word to search for. */
const FILE_LIKE = /^[^\s=<>~"'()]*(?:\/[^\s=<>~]*\*[^\s=<>~]*|\.(?:log|json|jsonl|ndjson|csv|txt|gz)(?:\.\d+)?)$/;

export const namesFiles = (arg: string): boolean => arg === '-' || existsSync(arg) || FILE_LIKE.test(arg);

/** Splits the arguments `[EXPR] [FILE...]`. The first is the filter unless it names files. */
export function filterAndFiles(args: readonly string[]): { expression: Expression | undefined; files: string[] } {
  const [first, ...rest] = args;
  return first === undefined || namesFiles(first)
    ? { expression: undefined, files: [...args] }
    : { expression: parseFilter(first), files: rest };
}

/** Every event of the files, or of standard input. */
export async function eventInput(
  files: readonly string[],
  flags: Values<typeof readingFlags>,
  report: Report,
): Promise<Input & { parsing: ParseOptions }> {
  return { ...questionInput(files, await readingOptions(flags, report)), parsing: parseOptions(flags) };
}

export const sortMemoryFlags = {
  maxMemory: value(
    'SIZE',
    'about how much memory to sort in; the rest goes to $TMPDIR',
    within(parseSize, '1MiB', '4GiB'),
    {
      default: formatSize(DEFAULT_SORT_MEMORY).replace(' ', ''),
    },
  ),
};

export interface GatheringOptions {
  confirm: boolean;
  /** Where the answer goes, if it is not NDJSON. */
  output: Sink | undefined;
  /** What to say behind a source that saves its position and has no end. */
  endless(): void;
}

/** The part of a pipeline for a question whose answer may be larger than memory. */
export function gatheringPart(input: Input, gatherer: Gatherer, { confirm, output, endless }: GatheringOptions): Part {
  const { source, decoding, stages } = input;
  const { hold, sink, relay, confirms } = gathering(gatherer, endless);
  return {
    source,
    decoding,
    stages: [...stages, hold],
    sink,
    relay,
    relaySink: output,
    confirms: !!source || confirm || confirms,
  };
}
