import { reason } from '../../../../base/errors.ts';
import type { Report } from '../../../../base/report.ts';
import { type AllowedFolders, leadsOut, OUTSIDE_ALLOWED } from '../../../../input/finding/allowed-folders.ts';
import { look } from '../../../../input/finding/disk-file.ts';
import { compareGenerations, unrotated } from '../../../../input/finding/rotated-names.ts';
import { whyNotText } from '../../../../reading/decode/not-text.ts';
import { Content } from '../../content.ts';
import { ANCHOR_BYTES, HEAD_BYTES, type Print, printOf } from '../../fingerprint.ts';
import { type Generation, holds, observe } from '../generation.ts';
import type { OpenFiles } from '../open-files.ts';
import type { KnownFiles } from '../state/known-files.ts';
import { Candidates, isArchiveOf, isEarlyCopy, isTwin, type NewFile, packedFrom, succeeds } from './copies.ts';
import type { FolderScan, SeenFile } from './folder-scan.ts';

export interface NewFileOptions {
  encoding: string;
  /** Milliseconds that a copy or an archive may take to be finished. */
  settle: number;
  ignores(file: SeenFile): boolean;
  startOf?: ((file: NewFile) => Promise<number>) | undefined;
}

/** Gives each file that no generation claims to the generation that it continues, or a generation of its own. */
export class NewFiles {
  /** Files that are not wanted and continue no generation, so that they need not be opened at every scan. */
  private dismissed = new Set<string>();
  private undecided = false;

  constructor(
    private readonly knownFiles: KnownFiles,
    private readonly openFiles: OpenFiles,
    private readonly options: NewFileOptions,
    private readonly report: Report,
  ) {}

  /** `orphans` have lost their files in this scan. True if some file needs another look shortly. */
  async place(unclaimed: SeenFile[], folderScan: FolderScan, orphans: Generation[]): Promise<boolean> {
    const mark = ({ key, path, stamp }: SeenFile) => `${key} ${path} ${stamp}`;
    const unwanted = new Set(unclaimed.filter((file) => !this.wants(file)));
    let files = oldestFirst(
      unclaimed.filter((file) => orphans.length > 0 || !unwanted.has(file) || !this.dismissed.has(mark(file))),
    );
    this.dismissed = new Set([...unwanted].map(mark));
    this.undecided = false;
    if (files.length === 0) return false;

    const known = new Candidates(this.knownFiles.generations);
    const homeless = (newFile: NewFile) =>
      known
        .of(newFile)
        .filter(({ goneAt }) => goneAt)
        .sort((a, b) => b.anchor[1] - a.anchor[1]);
    const someGone = () => [...this.knownFiles.generations].some(({ goneAt }) => goneAt);
    // Proof comes before likelihood: all files of two scans are tried as whole copies before one is an early copy.
    const earlier = (newFile: NewFile) => homeless(newFile).filter((generation) => !orphans.includes(generation));
    if (someGone())
      files = await this.offer(files, folderScan, (newFile) => this.adoptWhole(newFile, homeless(newFile)));
    if (someGone())
      files = await this.offer(files, folderScan, (newFile) => this.adoptEarly(newFile, earlier(newFile)));
    await this.offer(
      files.filter((file) => !unwanted.has(file)),
      folderScan,
      (newFile) => this.welcome(newFile, known, folderScan),
    );
    return this.undecided;
  }

  private isRecent({ mtime, home }: SeenFile): boolean {
    return mtime > (this.knownFiles.homes.get(home)?.since ?? mtime);
  }

  private wants(file: SeenFile): boolean {
    return (file.matched || (this.isRecent(file) && !file.namesake)) && !this.options.ignores(file);
  }

  /** Opens each file for `take`, and returns those for which it found no generation. */
  private async offer(
    files: SeenFile[],
    folderScan: FolderScan,
    take: (newFile: NewFile) => Promise<Generation | undefined>,
  ): Promise<SeenFile[]> {
    const left = [];
    for (const file of files) {
      let content: Content | undefined;
      try {
        content = Content.open(file);
        if (!content) {
          this.undecided = true;
          continue;
        }
        // The open file is asked where it is, since a link can be changed between a look and the opening.
        if (folderScan.allowed && leadsOut((content.whereabouts() ?? file).path, folderScan.allowed))
          throw new Error(OUTSIDE_ALLOWED);
        const generation = await take({
          ...file,
          content,
          head: await content.read(0, HEAD_BYTES),
          recent: this.isRecent(file),
        });
        if (!generation) {
          left.push(file);
          continue;
        }
        content.rest();
        this.openFiles.keep(generation, content);
        content = undefined;
      } catch (error) {
        if (this.wants(file)) folderScan.problems.set(file.path, reason(error));
      } finally {
        content?.close();
      }
    }
    return left;
  }

  private async adoptWhole(newFile: NewFile, homeless: Generation[]): Promise<Generation | undefined> {
    for (const generation of homeless) {
      if (!(await succeeds(newFile, generation))) continue;
      const finished = isArchiveOf(newFile, generation);
      this.rehouse(generation, newFile, newFile.content.packed ? generation.size : newFile.size);
      if (finished) Object.assign(generation, { drained: generation.stamp, unmeasured: false });
      return generation;
    }
    return undefined;
  }

  private async adoptEarly(newFile: NewFile, homeless: Generation[]): Promise<Generation | undefined> {
    const generation = homeless.find((each) => isEarlyCopy(newFile, each));
    if (!generation) return undefined;
    const size = newFile.content.claimedSize();
    generation.anchor = await anchorAt(size, newFile.content);
    this.rehouse(generation, newFile, size);
    return generation;
  }

  private rehouse(generation: Generation, newFile: NewFile, size: number): void {
    const { path, key, content } = newFile;
    this.openFiles.close(generation);
    this.knownFiles.shrink(generation, size, this.report);
    Object.assign(generation, {
      path,
      key,
      stamp: '',
      drained: undefined,
      goneAt: undefined,
      deleted: false,
      paused: false,
    });
    observe(generation, newFile, content.packed);
    this.report.note(`${generation.file} goes on in ${path}`);
  }

  private async welcome(newFile: NewFile, known: Candidates, folderScan: FolderScan): Promise<Generation | undefined> {
    const { content, head, file, home, path, key, stamp, mtime } = newFile;
    const { settle, encoding, startOf } = this.options;
    if (await liesBesideItsInput(newFile, folderScan.allowed)) return undefined;
    const stillborn = head.length === 0 && Date.now() - newFile.ctime > settle;
    const problem = whyNotText(head, encoding) ?? (stillborn ? content.broken : undefined);
    if (problem) folderScan.problems.set(path, problem);
    if (problem || head.length === 0) return undefined;
    for (const generation of known.of(newFile)) {
      // Holding a deleted file open keeps its disk space, which is for nothing once an archive has all of it.
      const spare =
        generation.deleted &&
        Date.now() - generation.changedAt >= settle &&
        content.claimedSize() === generation.size % 2 ** 32;
      if (spare && (await this.adoptWhole(newFile, [generation]))) return generation;
      const twin = await isTwin(newFile, generation, this.openFiles.peek(generation), settle);
      if (twin === 'maybe') this.undecided = true;
      if (twin !== 'no') return undefined;
    }
    const start = (await startOf?.(newFile)) ?? 0;
    const skipsArchive = content.packed && start === content.claimedSize();
    const generation: Generation = {
      ...{
        id: 0,
        stream: '',
        file,
        home,
        path,
        key,
        stamp,
        mtime,
        lost: 0,
        changedAt: Math.min(mtime, Date.now()),
        due: 0,
      },
      head: printOf(head.subarray(0, head.findLastIndex(Boolean) + 1), 0),
      anchor: await anchorAt(skipsArchive ? 0 : start, content),
      size: content.packed ? start : newFile.size,
      read: start,
      saved: start,
      unmeasured: content.packed && !skipsArchive,
      drained: skipsArchive ? stamp : undefined,
    };
    // It was written to between the scan and now, so what we know of it may be of two generations.
    if (
      !content.packed &&
      (content.stat().size < generation.size || !(await holds(content, generation, generation.size)))
    ) {
      this.undecided = true;
      return undefined;
    }
    this.knownFiles.add(generation);
    return generation;
  }
}

/** By name, and within one name's generations by age. */
function oldestFirst(files: SeenFile[]): SeenFile[] {
  const families = new Map(files.map((file) => [file, unrotated(file.from[0] ?? file.path)]));
  return files.sort((a, b) => {
    const [family, other] = [families.get(a)!, families.get(b)!];
    if (family !== other) return family < other ? -1 : 1;
    return a.mtime - b.mtime || compareGenerations(family, a.path, b.path);
  });
}

async function anchorAt(end: number, content: Content): Promise<Print> {
  const start = Math.max(0, end - ANCHOR_BYTES);
  return printOf(await content.read(start, end - start), start);
}

/** gzip removes its input only when the archive is whole. With `--keep` it never does, and nor does zstd. */
async function liesBesideItsInput(
  { content, path, head }: NewFile,
  allowed: AllowedFolders | undefined,
): Promise<boolean> {
  const plain = content.packed ? packedFrom(path) : undefined;
  const file = plain === undefined ? undefined : look(plain);
  const input = file && !leadsOut(file.path, allowed) && Content.open(file);
  if (!input) return false;
  try {
    const alike = head.equals(await input.read(0, HEAD_BYTES)) && content.claimedSize() === file.size % 2 ** 32;
    return alike || content.broken !== undefined || Date.now() - content.stat().mtime < 1000;
  } finally {
    input.close();
  }
}
