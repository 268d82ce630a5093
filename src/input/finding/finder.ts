import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import picomatch from 'picomatch';
import { reason, Trouble } from '../../base/errors.ts';
import { compileRegex } from '../../base/regex.ts';
import { type AllowedFolders, leadsOut, OUTSIDE_ALLOWED } from './allowed-folders.ts';
import { type DiskFile, describe, isAbsence, look } from './disk-file.ts';

const MAX_DEPTH = 64;

/** Which files are wanted. Relative patterns start from `folder`. */
export interface Wanted {
  folder: string;
  globs: readonly string[];
  /** Each must match a file's whole path. */
  regexes: readonly string[];
  excludes: readonly string[];
  /** If given, no file beyond it is read, whatever leads there. */
  allowed?: AllowedFolders;
}

export interface Findings {
  /** Each with the pattern that found it. */
  files: [file: DiskFile, pattern: string][];
  /** The folders in which a new match could appear. */
  folders: Set<string>;
  /** Paths that could not be looked at, and why. */
  problems: Map<string, string>;
}

const within = (folder: string, name: string) => (folder === '/' ? `/${name}` : `${folder}/${name}`);

/** A test of paths. A glob with no slash is held against the file's name, and any other against its whole path. */
export function globTest(globs: readonly string[], folder: string): (path: string) => boolean {
  const tests = globs.map((glob) => {
    const whole = glob.startsWith('**') ? glob : resolve(folder, glob);
    const matches = picomatch(glob.includes('/') ? whole : glob, { dot: true });
    return (path: string) => path === whole || matches(glob.includes('/') ? path : basename(path));
  });
  return (path) => tests.some((test) => test(path));
}

/** Finds the files that globs and regular expressions name, reading only the folders that can lead to one. */
export class Finder {
  /** The patterns, made absolute. */
  readonly patterns: string[];
  readonly excluded: (path: string) => boolean;
  readonly allowed: AllowedFolders | undefined;
  private readonly named: (path: string) => boolean;
  private readonly searches: ((walk: Walk) => void)[];

  constructor({ folder, globs, regexes, excludes, allowed }: Wanted) {
    this.allowed = allowed;
    this.named = globTest(excludes, folder);
    this.excluded = (path) => this.named(path) || leadsOut(path, allowed);
    this.patterns = [...globs.map((glob) => resolve(folder, glob)), ...regexes];
    this.searches = [...globs.map((glob) => globSearch(glob, folder)), ...regexes.map(regexSearch)];
  }

  find(): Findings {
    const findings: Findings = { files: [], folders: new Set(), problems: new Map() };
    for (const [index, search] of this.searches.entries())
      search(new Walk(this.patterns[index]!, findings, this.named, this.allowed));
    return findings;
  }
}

class Walk {
  constructor(
    private readonly pattern: string,
    readonly findings: Findings,
    private readonly excluded: (path: string) => boolean,
    private readonly allowed: AllowedFolders | undefined,
  ) {}

  entries(folder: string): Dirent[] {
    const entries = this.attempt(folder, () => readdirSync(folder, { withFileTypes: true }));
    if (entries) this.findings.folders.add(folder);
    return entries ?? [];
  }

  add(path: string): void {
    if (this.excluded(path)) return;
    const stats = this.attempt(path, () => statSync(path, { bigint: true, throwIfNoEntry: false }));
    if (stats?.isFile() && leadsOut(path, this.allowed)) this.findings.problems.set(path, OUTSIDE_ALLOWED);
    else if (stats?.isFile()) this.findings.files.push([describe(path, stats), this.pattern]);
    else if (stats && path === this.pattern) {
      const why = stats.isDirectory()
        ? `it is a folder; try '${path}/*'`
        : 'it is not a regular file; pipe it in instead';
      this.findings.problems.set(path, why);
    }
  }

  attempt<Result>(path: string, step: () => Result): Result | undefined {
    try {
      return step();
    } catch (error) {
      if (!isAbsence(error)) this.findings.problems.set(path, reason(error));
      return undefined;
    }
  }
}

function globSearch(glob: string, start: string): (walk: Walk) => void {
  const literal = resolve(start, glob);
  const parts = glob
    .replace(/(^|\/)\*\*$/, '$1**/*')
    .split('/')
    .filter(Boolean);
  const tests = parts.map((part) => (part !== '**' && picomatch.scan(part).isGlob ? picomatch(part) : undefined));
  const firstWild = parts.findIndex((part, index) => part === '**' || tests[index]);
  const descend = (walk: Walk, path: string, index: number, depth: number): void => {
    const [part, test] = [parts[index], tests[index]];
    if (part === undefined) walk.add(path);
    else if (part === '**') {
      descend(walk, path, index + 1, depth);
      for (const entry of depth < MAX_DEPTH ? walk.entries(path) : []) {
        if (entry.isDirectory() && !entry.name.startsWith('.'))
          descend(walk, within(path, entry.name), index, depth + 1);
      }
    } else if (test) {
      for (const { name } of walk.entries(path))
        if (name === part || test(name)) descend(walk, within(path, name), index + 1, depth);
    } else {
      if (index >= (firstWild < 0 ? parts.length - 2 : firstWild - 1)) walk.findings.folders.add(path);
      descend(walk, part.startsWith('.') ? resolve(path, part) : within(path, part), index + 1, depth);
    }
  };
  // A name that the shell has already expanded may hold brackets or stars of its own.
  return (walk) =>
    firstWild >= 0 && look(literal) ? walk.add(literal) : descend(walk, isAbsolute(glob) ? '/' : start, 0, 0);
}

function regexSearch(pattern: string): (walk: Walk) => void {
  const regex = compileRegex(`^(?:${pattern})$`);
  const root = /^\^?((?:\/(?:[^/\\^$*+?()[\]{}|]|\\[.-])+(?=\/(?![*+?{])))+)/.exec(pattern)?.[1]?.replaceAll('\\', '');
  if (!root) throw new Trouble(`--path-regex '${pattern}' must start with a folder, as in '/app/logs/\\d+/app\\.log'`);
  return (walk) => {
    const visited = new Set<string>();
    const descend = (folder: string, depth: number): void => {
      const real = walk.attempt(folder, () => realpathSync.native(folder));
      if (real === undefined || visited.has(real) || depth > MAX_DEPTH) return;
      visited.add(real);
      for (const entry of walk.entries(folder)) {
        const path = within(folder, entry.name);
        if (!entry.isDirectory() && regex.test(path)) walk.add(path);
        if (!entry.isFile()) descend(path, depth + 1);
      }
    };
    descend(root, 0);
  };
}
