import { existsSync } from 'node:fs';
import { Trouble } from '../../../base/errors.ts';
import { type Report, unheard } from '../../../base/report.ts';
import { filesOfState } from '../../../delivery/state-file.ts';
import { Finder, globTest } from '../../../input/finding/finder.ts';
import { isBufferOrStore } from '../own-files.ts';
import type { Generation } from './generation.ts';
import type { OpenFiles } from './open-files.ts';
import { Follower } from './rotation/follower.ts';
import { KnownFiles, type TailState } from './state/known-files.ts';
import { SavedState } from './state/saved-state.ts';

/** One generation of one file. Sizes are in bytes. */
export interface FileStatus {
  file: string;
  path: string;
  stream: string;
  size: number;
  read: number;
  saved: number;
  lag: number;
  /** How long its unconfirmed bytes have seen no progress. */
  age_seconds: number;
  lost: number;
  state: string;
}

export interface TailStatus {
  running: boolean;
  files: FileStatus[];
  /** Counts files that are no longer listed too. */
  lost: number;
  /** The part of that which no tail has noticed yet. */
  newlyLost: number;
  /** The patterns that lead to no file. */
  unmatched: string[];
}

function stateAt(path: string, report: Report): SavedState {
  if (!existsSync(path)) throw new Trouble(`there is no state at ${path}. Give the file that tail --state was given.`);
  return new SavedState(path, report);
}

function usable(path: string, data: TailState | undefined): TailState {
  if (!data) throw new Trouble(`${path} holds no positions that can be read`);
  return data;
}

/** Holds a saved state against the disk as a restart would, and changes nothing. */
export async function tailStatus(path: string, report: Report): Promise<TailStatus> {
  const savedState = stateAt(path, report);
  const state = usable(path, savedState.load());
  const running = savedState.file.inUse;
  const own = filesOfState(path);
  const knownFiles = new KnownFiles(state, state);
  const before = new Map([...knownFiles.generations].map((generation, index) => [generation, state.tracks[index]!]));
  const ignores = ({ path, mtime }: { path: string; mtime: number }) =>
    own.includes(path) || isBufferOrStore(path) || Date.now() - mtime > (state.ignoreOlder ?? Number.POSITIVE_INFINITY);
  const options = { encoding: state.encoding, timing: { doubt: 0, quiet: 0 }, ignores };
  const finder = new Finder(state.wanted);
  const follower = new Follower(finder, knownFiles, options, unheard());
  const folderScan = await follower.scan();

  const files: FileStatus[] = [];
  for (const generation of knownFiles.generations) {
    const saved = before.get(generation);
    // A running tail may still have it open.
    const heldOpen =
      running &&
      saved !== undefined &&
      generation.goneAt !== undefined &&
      saved.goneAt === undefined &&
      saved.key === generation.key;
    if (heldOpen) Object.assign(generation, { size: saved.size, lost: saved.lost });
    const size = generation.unmeasured
      ? Math.max(generation.size, follower.openFiles.open(generation)?.claimedSize() ?? 0)
      : generation.size;
    const lag = generation.paused ? 0 : Math.max(0, size - generation.saved);
    if (generation.goneAt && lag === 0 && generation.lost === 0) continue;
    const read = Math.min(size, Math.max(generation.saved, running ? (saved?.read ?? 0) : 0));
    const since = saved?.waitingSince ?? Math.min(generation.mtime, Date.now());
    const why = heldOpen ? 'deleted, held open' : await whyIdle(generation, lag, running, follower.openFiles);
    const { file, path, stream, lost } = generation;
    const age_seconds = lag > 0 ? Math.round((Date.now() - since) / 1000) : 0;
    files.push({ file, path, stream, size, read, saved: generation.saved, lag, age_seconds, lost, state: why });
  }
  follower.openFiles.closeAll();
  // The tail may run as a user who can read less than we can, so its own findings count too.
  const barred = state.problems.filter(([path]) => running || existsSync(path));
  const byPath = new Map(files.map((each) => [each.path, each]));
  for (const [path, why] of new Map([...barred, ...folderScan.problems])) {
    const listed = byPath.get(path);
    if (listed) listed.state = `unreadable: ${why}`;
    else files.push(unread(path, `unreadable: ${why}`));
  }
  for (const [path, why] of folderScan.unsent) files.push(unread(path, `not sent: ${why}`));

  // Between a rotation and the next line, a log may have no file under its own name.
  const live = [...knownFiles.generations].filter(({ goneAt }) => !goneAt);
  const followed = new Set(live.map(({ home }) => knownFiles.homes.get(home)?.pattern));
  const unmatched = finder.patterns.filter(
    (pattern) => !folderScan.fruitful.has(pattern) && !folderScan.problems.has(pattern) && !followed.has(pattern),
  );
  const lost = files.reduce((sum, { lost }) => sum + lost, knownFiles.lostEarlier);
  const known = state.tracks.reduce((sum, { lost }) => sum + lost, state.lostEarlier);
  return { running, files, lost, newlyLost: running ? 0 : Math.max(0, lost - known), unmatched };
}

function unread(path: string, state: string): FileStatus {
  return { file: path, path, stream: '', size: 0, read: 0, saved: 0, lag: 0, age_seconds: 0, lost: 0, state };
}

async function whyIdle(generation: Generation, lag: number, running: boolean, openFiles: OpenFiles): Promise<string> {
  if (generation.goneAt) return 'gone';
  if (generation.paused) return 'no longer followed';
  if (lag === 0) return 'caught up';
  const rest = lag <= 65_536 ? await openFiles.open(generation)?.read(generation.saved, lag) : undefined;
  if (rest && !rest.includes(10)) return 'waiting for the end of a line';
  return running ? 'waiting for the sink' : 'tail is not running';
}

/** Makes the next run send the files that match from their start. Returns their paths. */
export async function rewind(path: string, globs: readonly string[], report: Report): Promise<string[]> {
  const savedState = stateAt(path, report);
  const { file } = savedState;
  const state = usable(path, (await savedState.open()).data);
  try {
    const matches = globTest(globs, process.cwd());
    const knownFiles = new KnownFiles(state, state);
    const options = { encoding: state.encoding, timing: { doubt: 0, quiet: 0 }, ignores: () => true };
    const follower = new Follower(new Finder(state.wanted), knownFiles, options, report);
    await follower.scan();
    follower.openFiles.closeAll();
    const linked = (generation: Generation) => generation.path === generation.home && matches(generation.file);
    const chosen = [...knownFiles.generations].filter(
      (generation) => !generation.goneAt && (matches(generation.path) || linked(generation)),
    );
    if (chosen.length === 0)
      throw new Trouble(`no file in ${path} matches ${globs.join(' or ')}. Without --rewind, status lists them.`);
    for (const generation of chosen) Object.assign(generation, { saved: 0, read: 0 });
    await file.save({ ...knownFiles.toState(), lookedAt: state.lookedAt });
    return chosen.map((generation) => generation.path);
  } finally {
    file.close();
  }
}
