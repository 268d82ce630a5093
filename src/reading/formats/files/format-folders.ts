// Finds format files, and makes a set of them.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { reason, Trouble } from '../../../base/errors.ts';
import type { Format, FormatSet } from '../format.ts';
import { readFormatFile } from './format-file.ts';
import { openingTable } from './openings.ts';

/** The variable that names more folders. Threads and child processes learn of `--formats` through it. */
export const FORMATS_VARIABLE = 'LOGKIT_FORMATS';
const MAX_FILES = 1000;

export const configFolder = (): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'logkit', 'formats');

/** Puts folders, or single files, ahead of those that the environment names. */
export function addOwnFolders(paths: readonly string[]): void {
  const all = [...paths.map((path) => resolve(path)), process.env[FORMATS_VARIABLE] ?? ''];
  process.env[FORMATS_VARIABLE] = all.filter(Boolean).join(delimiter);
}

export function ownFormatFiles(): string[] {
  const named = process.env[FORMATS_VARIABLE]?.split(delimiter).filter(Boolean) ?? [];
  return [...new Set([...named, ...[configFolder()].filter(existsSync)].flatMap(formatFilesIn))];
}

/** The YAML files under a folder, but for hidden ones. A file stands for itself. */
export function formatFilesIn(path: string): string[] {
  let names: string[];
  try {
    if (!statSync(path).isDirectory()) return [path];
    names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  } catch (error) {
    throw new Trouble(`cannot read the formats in ${path}: ${reason(error)}`);
  }
  const files = names.filter((name) => /\.ya?ml$/i.test(name) && !/(?:^|\/)\./.test(name));
  if (files.length > MAX_FILES)
    throw new Trouble(`${path} has over ${MAX_FILES} format files. Is it the right folder?`);
  return files.sort().map((name) => join(path, name));
}

/** Of two files with one name, the first counts. */
export function compileFormats(files: readonly string[], guarded: boolean): FormatSet {
  const byName = new Map<string, Format>();
  for (const file of files) {
    const { format } = readFormatFile(file, guarded);
    if (!byName.has(format.name)) byName.set(format.name, format);
  }
  const formats = [...byName.values()];
  const patterns = formats
    .flatMap(({ patterns }, format) => patterns.map((pattern, number) => ({ ...pattern, format, number })))
    .sort((a, b) => a.order - b.order);
  return {
    formats,
    tried: patterns.map(({ format, number }) => [format, number]),
    openings: openingTable(patterns.map(({ source }) => source)),
  };
}
