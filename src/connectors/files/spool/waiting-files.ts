import { realpathSync } from 'node:fs';
import { ifPossible } from '../../../base/errors.ts';
import { compileRegex } from '../../../base/regex.ts';
import type { Report } from '../../../base/report.ts';
import type { DiskFile } from '../../../input/finding/disk-file.ts';
import { Finder } from '../../../input/finding/finder.ts';
import { writersOf } from '../writers.ts';

/** A file's time may come from another machine's clock, so it proves a file quiet only by this margin. */
const CLOCK_MARGIN_MS = 600_000;

export interface WaitingOptions {
  folder: string;
  recursive: boolean;
  pathRegex: readonly string[];
  exclude: readonly string[];
  suffix: string;
  order: 'oldest' | 'youngest' | 'name';
  settle: number;
}

export interface Arrivals {
  /** In the order in which to read them. */
  ready: DiskFile[];
  /** Still being written, as far as can be told. */
  young: DiskFile[];
  present: Set<string>;
}

/** Finds the files of a spool folder that nobody writes to any more. */
export class WaitingFiles {
  private readonly finder: Finder;
  private readonly regexes: RegExp[];
  private seen = new Map<string, { stamp: string; since: number }>();

  constructor(
    private readonly options: WaitingOptions,
    private readonly report: Report,
  ) {
    const { folder, recursive, pathRegex, exclude } = options;
    const globs = [recursive || pathRegex.length > 0 ? '**' : '*'];
    this.finder = new Finder({ folder, globs, regexes: [], excludes: ['*.tmp', ...exclude] });
    this.regexes = pathRegex.map((pattern) => compileRegex(`^(?:${pattern})$`));
  }

  scan(wanted: (file: DiskFile) => boolean): Arrivals {
    const { suffix, settle, order } = this.options;
    const { files, problems } = this.finder.find();
    for (const [path, why] of problems) this.report.alert(`cannot read ${path}: ${why}`);
    const all = files
      .map(([file]) => file)
      .filter(({ path }) => !path.endsWith(suffix))
      .filter(({ path }) => this.regexes.length === 0 || this.regexes.some((regex) => regex.test(path)));
    const candidates = all.filter(wanted);
    const now = performance.now();
    const before = this.seen;
    this.seen = new Map(
      candidates.map(({ path, stamp }) => [
        path,
        before.get(path)?.stamp === stamp ? before.get(path)! : { stamp, since: now },
      ]),
    );
    const quiet = candidates.filter(
      ({ path, ctime }) => now - this.seen.get(path)!.since >= settle || Date.now() - ctime > settle + CLOCK_MARGIN_MS,
    );
    const open = quiet.length > 0 ? openForWriting(this.options.folder) : undefined;
    const ready = new Set(quiet.filter(({ path }) => !open?.(path)));
    const direction = { oldest: 1, youngest: -1, name: 0 }[order];
    return {
      ready: [...ready].sort((a, b) => direction * (a.mtime - b.mtime) || (a.path < b.path ? -1 : 1)),
      young: candidates.filter((file) => !ready.has(file)),
      present: new Set(all.map(({ path }) => path)),
    };
  }
}

/** A test of whether a process has a file in the folder open for writing. Only Linux can tell. */
function openForWriting(folder: string): (path: string) => boolean {
  const real = ifPossible(() => realpathSync(folder)) ?? folder;
  const paths = new Set(writersOf((path) => path.startsWith(real)).map(([, path]) => path));
  return (path) => paths.has(real + path.slice(folder.length));
}
