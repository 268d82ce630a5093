import { readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPossible } from '../../../../base/errors.ts';
import type { AllowedFolders } from '../../../../input/finding/allowed-folders.ts';
import { type DiskFile, look } from '../../../../input/finding/disk-file.ts';
import type { Finder } from '../../../../input/finding/finder.ts';
import { isRotation, isStamp, namingsOf, unrotated } from '../../../../input/finding/rotated-names.ts';
import { writersOf } from '../../writers.ts';

/** How far a file system's clock may lag ours. */
const CLOCK_SLACK_MS = 60_000;

/** A path, with links resolved, at which a wanted file is or was. */
export interface Home {
  /** The path as the pattern found it. */
  file: string;
  pattern: string;
  /** Rotated files beside it that were last written by then are from before it was followed. */
  since: number;
  /** The namesakes beside it that have been judged, by inode. */
  namesakes?: Record<string, 'noted' | 'not sent'> | undefined;
}

/** A wanted file, or a rotated one beside it. Its path has links resolved. */
export interface SeenFile extends DiskFile {
  readonly file: string;
  readonly home: string;
  /** Whether a pattern names it. */
  readonly matched: boolean;
  /** The homes that it could have been rotated from. */
  readonly from: readonly string[];
  /** It is named after its home, but not as only a rotated file would be. */
  readonly namesake?: boolean;
}

/** What is on disk at one moment. */
export class FolderScan {
  /** By key, so that a link and its target count once. */
  readonly seenFiles = new Map<string, SeenFile>();
  readonly folders: Set<string>;
  readonly problems: Map<string, string>;
  /** Files that may be generations and are not sent, and why. */
  readonly unsent = new Map<string, string>();
  readonly allowed: AllowedFolders | undefined;
  /** The patterns that found something. */
  readonly fruitful = new Set<string>();
  private readonly listings = new Map<string, string[]>();
  private readonly byFolder = new Map<string, Map<string, DiskFile>>();
  /** For a folder, the files in its own folders, by the name of the log that they could be rotated from. */
  private readonly below = new Map<string, Map<string, string[]>>();
  private writers: Map<string | undefined, string> | undefined;
  private readonly realPaths = new Map<string, { key: string; real: string }>();

  /** Adds to `homes`. `lookedAt` is when these patterns were last looked for, if ever. */
  constructor(finder: Finder, homes: Map<string, Home>, lookedAt: number | undefined, previous?: FolderScan) {
    const { files, folders, problems } = finder.find();
    this.folders = folders;
    this.problems = problems;
    this.allowed = finder.allowed;
    const unseen = new Set<string>();
    const matches = new Map<string, DiskFile>();
    for (const [found, pattern] of files) {
      this.fruitful.add(pattern);
      const real = this.resolve(found, previous);
      if (real === undefined || matches.has(real)) continue;
      matches.set(real, found);
      const home = homes.get(real);
      if (home) Object.assign(home, { file: found.path, pattern });
      else homes.set(real, { file: found.path, pattern, since: (lookedAt ?? Date.now()) - CLOCK_SLACK_MS });
      if (!home && lookedAt === undefined) unseen.add(real);
    }

    const wanted = new Set(
      [...homes].flatMap(([path, { pattern }]) => (finder.patterns.includes(pattern) ? path : [])),
    );
    const homesOf = (path: string) => {
      if (unrotated(path) === path) return [];
      const named = namingsOf(path).filter((naming) => wanted.has(naming.log) && isRotation(naming));
      return named.map(({ log }) => log);
    };
    for (const [path, found] of matches)
      this.add({ ...found, path, file: found.path, home: path, matched: true, from: homesOf(path) });
    const stems = new Map([...wanted].map((path) => [path.replace(/(?<=[^/])\.[^./]*$/, ''), path]));
    for (const folder of new Set([...wanted].map((path) => dirname(path)))) {
      this.folders.add(folder);
      const others = this.list(folder).filter((path) => !matches.has(path));
      const families = new Map(others.map((path) => [path, unrotated(path)]));
      // A file that has generations of its own is another log, whatever it is called.
      const logs = new Set(others.flatMap((path) => (families.get(path) === path ? [] : families.get(path)!)));
      for (const path of others) {
        const family = families.get(path)!;
        let from = homesOf(path);
        if (from.length === 0 && wanted.has(family)) from = [family];
        const namesake = from.length === 0;
        if (namesake && !(logs.has(family) && families.has(family))) from = namedAfter(path, wanted, stems);
        const found = from.length > 0 && look(path);
        if (!found) continue;
        const home = homes.get(from[0]!)!;
        if (unseen.has(from[0]!) && !namesake) home.since = Math.max(home.since, found.mtime);
        this.add({ ...found, file: home.file, home: from[0]!, matched: false, from, namesake });
      }
    }
  }

  /** Every file in a folder, whatever its name, by key. */
  filesIn(folder: string): Map<string, DiskFile> {
    let files = this.byFolder.get(folder);
    if (!files) {
      files = new Map(
        this.list(folder)
          .flatMap((path) => look(path) ?? [])
          .map((file) => [file.key, file]),
      );
      this.byFolder.set(folder, files);
    }
    return files;
  }

  /** A file that has gone into a folder beside it under a name that starts alike, as with logrotate's `olddir`. */
  movedBelow({ path, home, key }: Pick<SeenFile, 'path' | 'home' | 'key'>): DiskFile | undefined {
    const folder = dirname(path);
    let below = this.below.get(folder);
    if (!below) {
      const entries = ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? [];
      const paths = entries.flatMap((entry) => (entry.isDirectory() ? this.list(join(folder, entry.name)) : []));
      below = new Map();
      for (const each of paths) {
        const log = basename(unrotated(each));
        below
          .set(log, below.get(log) ?? [])
          .get(log)!
          .push(each);
      }
      this.below.set(folder, below);
    }
    const candidates = below.get(basename(unrotated(home))) ?? [];
    return candidates.map((each) => look(each)).find((file) => file?.key === key);
  }

  /** The link under /proc by which some process has a deleted file open for writing. */
  writerOfDeleted(key: string): string | undefined {
    this.writers ??= new Map(
      writersOf((path) => path.endsWith(' (deleted)')).map(([link]) => [ifPossible(() => look(link))?.key, link]),
    );
    return this.writers.get(key);
  }

  private add(seenFile: SeenFile): void {
    if (!this.seenFiles.has(seenFile.key)) this.seenFiles.set(seenFile.key, seenFile);
  }

  private resolve({ path, key }: DiskFile, previous: FolderScan | undefined): string | undefined {
    const known = previous?.realPaths.get(path);
    try {
      const entry = known?.key === key ? known : { key, real: realpathSync.native(path) };
      this.realPaths.set(path, entry);
      return entry.real;
    } catch {
      // It went while we looked; the next scan sees where to.
      return undefined;
    }
  }

  private list(folder: string): string[] {
    let paths = this.listings.get(folder);
    if (!paths) {
      try {
        paths = readdirSync(folder).map((name) => (folder === '/' ? join(folder, name) : `${folder}/${name}`));
      } catch {
        // A folder that is gone, or can be entered but not listed, has no rotated files to offer.
        paths = [];
      }
      this.listings.set(folder, paths);
    }
    return paths;
  }
}

/** The logs that a file is named after. `stems` has each log under its path without the extension, as for `a.1`. */
function namedAfter(path: string, logs: Set<string>, stems: Map<string, string>): string[] {
  return namingsOf(path).flatMap(({ log, tag }) => (logs.has(log) ? log : (isStamp(tag) && stems.get(log)) || []));
}
