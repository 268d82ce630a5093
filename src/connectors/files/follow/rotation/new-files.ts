import { reason } from '../../../../base/errors.ts';
import type { Report } from '../../../../base/report.ts';
import { BEYOND_FENCE, type Fence, leadsOut } from '../../../../input/finding/allowed-folders.ts';
import { look } from '../../../../input/finding/disk-file.ts';
import { compareGenerations, unrotated } from '../../../../input/finding/rotated-names.ts';
import { Content } from '../../content.ts';
import { ANCHOR_BYTES, HEAD_BYTES, type Print, printOf } from '../../fingerprint.ts';
import { whyNotText } from '../../line-cutter.ts';
import { holds, observe, type Track } from '../generation.ts';
import type { Pool } from '../open-files.ts';
import type { Ledger } from '../tail-state.ts';
import { Candidates, isArchiveOf, isEarlyCopy, isTwin, type Stranger, succeeds } from './copies.ts';
import type { Sighting, Survey } from './folder-scan.ts';

export interface PlacerOptions {
  encoding: string;
  /** Milliseconds that a copy or an archive may take to be finished. */
  settle: number;
  ignores(file: Sighting): boolean;
  startOf?: ((file: Stranger) => Promise<number>) | undefined;
}

/** Gives each file that no track claims to the track that it continues, or a track of its own. */
export class Placer {
  /** Files that are not wanted and continue no track, so that they need not be opened at every scan. */
  private dismissed = new Set<string>();
  private undecided = false;

  constructor(
    private readonly ledger: Ledger,
    private readonly pool: Pool,
    private readonly options: PlacerOptions,
    private readonly report: Report,
  ) {}

  /** `orphans` have lost their files in this scan. True if some file needs another look shortly. */
  async place(unclaimed: Sighting[], survey: Survey, orphans: Track[]): Promise<boolean> {
    const mark = ({ key, path, stamp }: Sighting) => `${key} ${path} ${stamp}`;
    const unwanted = new Set(unclaimed.filter((file) => !this.wants(file)));
    let files = oldestFirst(
      unclaimed.filter((file) => orphans.length > 0 || !unwanted.has(file) || !this.dismissed.has(mark(file))),
    );
    this.dismissed = new Set([...unwanted].map(mark));
    this.undecided = false;
    if (files.length === 0) return false;

    const known = new Candidates(this.ledger.tracks);
    const homeless = (stranger: Stranger) =>
      known
        .of(stranger)
        .filter(({ goneAt }) => goneAt)
        .sort((a, b) => b.anchor[1] - a.anchor[1]);
    const someGone = () => [...this.ledger.tracks].some(({ goneAt }) => goneAt);
    // Proof comes before likelihood: all files of two surveys are tried as whole copies before one is an early copy.
    const earlier = (stranger: Stranger) => homeless(stranger).filter((track) => !orphans.includes(track));
    if (someGone())
      files = await this.offer(files, survey, (stranger) => this.adoptWhole(stranger, homeless(stranger)));
    if (someGone()) files = await this.offer(files, survey, (stranger) => this.adoptEarly(stranger, earlier(stranger)));
    await this.offer(
      files.filter((file) => !unwanted.has(file)),
      survey,
      (stranger) => this.welcome(stranger, known, survey),
    );
    return this.undecided;
  }

  private isRecent({ mtime, home }: Sighting): boolean {
    return mtime > (this.ledger.homes.get(home)?.since ?? mtime);
  }

  private wants(file: Sighting): boolean {
    return (file.matched || (this.isRecent(file) && !file.namesake)) && !this.options.ignores(file);
  }

  /** Opens each file for `take`, and returns those for which it found no track. */
  private async offer(
    files: Sighting[],
    survey: Survey,
    take: (stranger: Stranger) => Promise<Track | undefined>,
  ): Promise<Sighting[]> {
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
        if (survey.fence && leadsOut((content.whereabouts() ?? file).path, survey.fence)) throw new Error(BEYOND_FENCE);
        const track = await take({
          ...file,
          content,
          head: await content.read(0, HEAD_BYTES),
          recent: this.isRecent(file),
        });
        if (!track) {
          left.push(file);
          continue;
        }
        content.rest();
        this.pool.keep(track, content);
        content = undefined;
      } catch (error) {
        if (this.wants(file)) survey.problems.set(file.path, reason(error));
      } finally {
        content?.close();
      }
    }
    return left;
  }

  private async adoptWhole(stranger: Stranger, homeless: Track[]): Promise<Track | undefined> {
    for (const track of homeless) {
      if (!(await succeeds(stranger, track))) continue;
      const finished = isArchiveOf(stranger, track);
      this.rehouse(track, stranger, stranger.content.packed ? track.size : stranger.size);
      if (finished) Object.assign(track, { drained: track.stamp, unmeasured: false });
      return track;
    }
    return undefined;
  }

  private async adoptEarly(stranger: Stranger, homeless: Track[]): Promise<Track | undefined> {
    const track = homeless.find((each) => isEarlyCopy(stranger, each));
    if (!track) return undefined;
    const size = stranger.content.claimedSize();
    track.anchor = await anchorAt(size, stranger.content);
    this.rehouse(track, stranger, size);
    return track;
  }

  private rehouse(track: Track, stranger: Stranger, size: number): void {
    const { path, key, content } = stranger;
    this.pool.close(track);
    this.ledger.shrink(track, size, this.report);
    Object.assign(track, {
      path,
      key,
      stamp: '',
      drained: undefined,
      goneAt: undefined,
      deleted: false,
      paused: false,
    });
    observe(track, stranger, content.packed);
    this.report.note(`${track.file} goes on in ${path}`);
  }

  private async welcome(stranger: Stranger, known: Candidates, survey: Survey): Promise<Track | undefined> {
    const { content, head, file, home, path, key, stamp, mtime } = stranger;
    const { settle, encoding, startOf } = this.options;
    if (await liesBesideItsInput(stranger, survey.fence)) return undefined;
    const stillborn = head.length === 0 && Date.now() - stranger.ctime > settle;
    const problem = whyNotText(head, encoding) ?? (stillborn ? content.broken : undefined);
    if (problem) survey.problems.set(path, problem);
    if (problem || head.length === 0) return undefined;
    for (const track of known.of(stranger)) {
      // Holding a deleted file open keeps its disk space, which is for nothing once an archive has all of it.
      const spare =
        track.deleted && Date.now() - track.changedAt >= settle && content.claimedSize() === track.size % 2 ** 32;
      if (spare && (await this.adoptWhole(stranger, [track]))) return track;
      const twin = await isTwin(stranger, track, this.pool.peek(track), settle);
      if (twin === 'maybe') this.undecided = true;
      if (twin !== 'no') return undefined;
    }
    const start = (await startOf?.(stranger)) ?? 0;
    const skipsArchive = content.packed && start === content.claimedSize();
    const track: Track = {
      ...{ stream: '', file, home, path, key, stamp, mtime, lost: 0, changedAt: Math.min(mtime, Date.now()), due: 0 },
      head: printOf(head.subarray(0, head.findLastIndex(Boolean) + 1), 0),
      anchor: await anchorAt(skipsArchive ? 0 : start, content),
      size: content.packed ? start : stranger.size,
      read: start,
      saved: start,
      unmeasured: content.packed && !skipsArchive,
      drained: skipsArchive ? stamp : undefined,
    };
    // It was written to between the survey and now, so what we know of it may be of two generations.
    if (!content.packed && (content.stat().size < track.size || !(await holds(content, track, track.size)))) {
      this.undecided = true;
      return undefined;
    }
    this.ledger.add(track);
    return track;
  }
}

/** By name, and within one name's generations by age. */
function oldestFirst(files: Sighting[]): Sighting[] {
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

/** gzip removes its input only when the archive is whole, and with `--keep` never. */
async function liesBesideItsInput({ content, path, head }: Stranger, fence: Fence | undefined): Promise<boolean> {
  const file = content.packed && path.endsWith('.gz') ? look(path.slice(0, -3)) : undefined;
  const input = file && !leadsOut(file.path, fence) && Content.open(file);
  if (!input) return false;
  try {
    const alike = head.equals(await input.read(0, HEAD_BYTES)) && content.claimedSize() === file.size % 2 ** 32;
    return alike || content.broken !== undefined || Date.now() - content.stat().mtime < 1000;
  } finally {
    input.close();
  }
}
