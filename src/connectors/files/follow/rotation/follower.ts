import { dirname } from 'node:path';
import { ifPossible, reason } from '../../../../base/errors.ts';
import type { Report } from '../../../../base/report.ts';
import { type DiskFile, look } from '../../../../input/finding/disk-file.ts';
import type { Finder } from '../../../../input/finding/finder.ts';
import { HEAD_BYTES } from '../../fingerprint.ts';
import { type Generation, hasNews, holds, observe } from '../generation.ts';
import { OpenFiles } from '../open-files.ts';
import type { KnownFiles } from '../state/known-files.ts';
import type { NewFile } from './copies.ts';
import { FolderScan, type SeenFile } from './folder-scan.ts';
import { Namesakes } from './namesakes.ts';
import { NewFiles } from './new-files.ts';

/** Milliseconds. */
export interface Timing {
  /** A file that has shrunk or vanished gets this long to turn out not to have. */
  doubt: number;
  /** A rotated or deleted file is finished once it has been quiet this long. */
  quiet: number;
}

export const TIMING: Timing = { doubt: 250, quiet: 5000 };

export interface FollowerOptions {
  encoding: string;
  timing: Timing;
  /** Whether more scans will come, so that a doubt can wait for them. */
  follows?: boolean;
  /** Deleted files are held open only while they take no more bytes than this. */
  maxDeleted?: number | undefined;
  /** Whether to leave a new file alone. */
  ignores(file: SeenFile): boolean;
  /** Where to begin in a new file, if not at its start. */
  startOf?(file: NewFile): Promise<number>;
}

/** Keeps the known generations in step with the disk, through renames, copies, truncations and deletions. */
export class Follower {
  readonly openFiles = new OpenFiles();
  folderScan: FolderScan | undefined;
  /** Whether the last scan left something to be decided by another, shortly. */
  undecided = false;
  /** For a deleted file, the descriptor under /proc by which a program last had it open. */
  private readonly writers = new WeakMap<Generation, string>();
  private readonly newFiles: NewFiles;
  private readonly namesakes: Namesakes;
  private readonly ignores: (file: SeenFile) => boolean;

  constructor(
    private readonly finder: Finder,
    private readonly knownFiles: KnownFiles,
    private readonly options: FollowerOptions,
    private readonly report: Report,
  ) {
    const { encoding, timing, startOf } = options;
    const ignores = (file: SeenFile) =>
      finder.excluded(file.file) || (!file.matched && finder.excluded(file.path)) || options.ignores(file);
    this.ignores = ignores;
    this.namesakes = new Namesakes(knownFiles, options.follows ? timing.quiet : 0, report);
    this.newFiles = new NewFiles(
      knownFiles,
      this.openFiles,
      { encoding, settle: timing.quiet, startOf, ignores },
      report,
    );
  }

  async scan(): Promise<FolderScan> {
    const { knownFiles } = this;
    const startedAt = Date.now();
    const folderScan = new FolderScan(this.finder, knownFiles.homes, knownFiles.lookedAt, this.folderScan);
    const unclaimed = new Map(folderScan.seenFiles);
    const claimed = new Set<string>();
    const orphans: Generation[] = [];
    this.undecided = false;
    for (const generation of knownFiles.generations) {
      const wasHome = generation.path === generation.home && !generation.goneAt && !generation.deleted;
      const found = !claimed.has(generation.key) && (await this.locate(generation, folderScan));
      if (found) claimed.add(generation.key);
      else if (!generation.goneAt) orphans.push(generation);
      if (wasHome && (!found || generation.path !== generation.home || generation.deleted))
        this.namesakes.rotated(generation.home);
    }
    for (const generation of orphans) {
      this.openFiles.close(generation);
      Object.assign(generation, { goneAt: startedAt, deleted: false, doubtedAt: undefined });
      for (const copy of this.copiesBeside(generation, folderScan))
        if (!unclaimed.has(copy.key)) unclaimed.set(copy.key, copy);
    }
    const unknown = [...unclaimed.values()]
      .filter(({ key, size }) => size > 0 && !claimed.has(key))
      .map((file) => (file.namesake && this.namesakes.isVouchedFor(file) ? { ...file, namesake: false } : file));
    if (await this.newFiles.place(unknown, folderScan, orphans)) this.undecided = true;
    this.reviewNamesakes(unknown, folderScan, orphans);
    this.capDeleted();
    if (knownFiles.account(folderScan, startedAt - this.options.timing.doubt, this.report)) this.undecided = true;
    knownFiles.lookedAt = startedAt;
    this.folderScan = folderScan;
    return folderScan;
  }

  private reviewNamesakes(unknown: SeenFile[], folderScan: FolderScan, orphans: Generation[]): void {
    let left = unknown.filter((file) => file.namesake && !this.ignores(file));
    if (left.length > 0) {
      const placed = new Set([...this.knownFiles.generations].map(({ key }) => key));
      // One may yet be claimed by a generation that has lost its file, or be vouched for by one that has just found it.
      const awaited = new Set(orphans.map(({ home }) => home));
      for (const { home, doubtedAt } of this.knownFiles.generations) if (doubtedAt) awaited.add(home);
      left = left.filter(({ key }) => !placed.has(key));
      if (left.some(({ home }) => awaited.has(home))) {
        this.undecided = true;
        return;
      }
    }
    if (this.namesakes.review(left, folderScan)) this.undecided = true;
  }

  /** Finds a generation's file by its inode. False if it is gone, or holds something else now. */
  private async locate(generation: Generation, folderScan: FolderScan): Promise<boolean> {
    const seenFile = folderScan.seenFiles.get(generation.key);
    const file = seenFile ?? (generation.goneAt ? undefined : this.search(generation, folderScan));
    const wanted =
      seenFile?.matched || this.finder.patterns.includes(this.knownFiles.homes.get(generation.home)?.pattern ?? '');
    generation.paused = !wanted || this.finder.excluded(generation.file);
    const open = this.openFiles.peek(generation);
    if (!file && !open) return false;
    generation.deleted = !file;
    if (file) generation.path = file.path;
    if (
      generation.paused ||
      (file?.stamp === generation.stamp &&
        !generation.doubtedAt &&
        !generation.goneAt &&
        (open || !hasNews(generation)))
    )
      return true;
    try {
      if (!(await this.verify(generation))) return false;
    } catch (error) {
      folderScan.problems.set(generation.path, reason(error));
      generation.paused = true;
    }
    const finished =
      !hasNews(generation) &&
      generation.read >= generation.size &&
      Date.now() - generation.changedAt >= this.options.timing.quiet;
    return !(generation.deleted && finished) || this.hasWriter(generation, folderScan);
  }

  /** A program that was not told of a rotation goes on writing to its deleted file, however long it pauses. */
  private hasWriter(generation: Generation, folderScan: FolderScan): boolean {
    const known = this.writers.get(generation);
    if (known && ifPossible(() => look(known))?.key === generation.key) return true;
    const link = folderScan.writerOfDeleted(generation.key);
    if (link) this.writers.set(generation, link);
    return link !== undefined;
  }

  private search(generation: Generation, folderScan: FolderScan): DiskFile | undefined {
    const open = this.openFiles.peek(generation);
    const near = [look(generation.path), open?.whereabouts()].find((file) => file?.key === generation.key);
    if (near || generation.deleted) return near;
    const [folder, { key }] = [dirname(generation.path), generation];
    // A file that we have open would have told us where it went.
    return folderScan.filesIn(folder).get(key) ?? (open ? undefined : folderScan.movedBelow(generation));
  }

  private async verify(generation: Generation): Promise<boolean> {
    const content = this.openFiles.open(generation);
    const file = content?.stat();
    if (content && file) {
      if (content.packed && file.stamp !== generation.stamp) content.rest();
      const same = content.packed && file.stamp === generation.stamp;
      if (same || ((content.packed || file.size >= generation.size) && (await holds(content, generation, file.size)))) {
        observe(generation, file, content.packed);
        Object.assign(generation, { doubtedAt: undefined, goneAt: undefined });
        return true;
      }
    }
    // It moved again as we looked, or it has shrunk, which on NFS can be a stale size.
    generation.doubtedAt ??= Date.now();
    if (!file || (file.size < generation.size && Date.now() - generation.doubtedAt < this.options.timing.doubt)) {
      this.undecided = true;
      return true;
    }
    this.openFiles.close(generation);
    generation.key = '';
    return false;
  }

  /** Files whose names start as the generation's does, since a copy need not have one of the usual suffixes. */
  private copiesBeside(generation: Generation, folderScan: FolderScan): SeenFile[] {
    if (generation.anchor[1] <= HEAD_BYTES) return [];
    const stem = generation.home.replace(/(?<=\/[^/.]+)\.[^/]*$/, '');
    const files = [...folderScan.filesIn(dirname(generation.home)).values()].filter(({ path }) =>
      path.startsWith(stem),
    );
    return files.map((file) => ({ ...file, file: generation.file, home: '', matched: false, from: [] }));
  }

  private capDeleted(): void {
    const deleted = [...this.knownFiles.generations].filter((generation) => generation.deleted);
    let bytes = deleted.reduce((sum, { size }) => sum + size, 0);
    let count = deleted.length;
    for (const generation of deleted) {
      if (bytes <= (this.options.maxDeleted ?? bytes) && count < this.openFiles.capacity) break;
      const limit = count < this.openFiles.capacity ? '--max-deleted' : 'ulimit -n';
      if (generation.read < generation.size)
        this.report.warn(`letting go of the deleted ${generation.file}, to stay within ${limit}`);
      this.openFiles.close(generation);
      Object.assign(generation, { goneAt: Date.now(), deleted: false });
      bytes -= generation.size;
      count--;
    }
  }
}
