// The arguments and the wiring of the questions that pass events on, or take an optional filter.
import { existsSync } from 'node:fs';
import type { Report } from '../../base/report.ts';
import { type Input, questionInput } from '../../input/file-arguments.ts';
import { type Expression, parseFilter } from '../../language/filter/syntax.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import type { Values } from '../declaration.ts';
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
