import { existsSync } from 'node:fs';
import { Trouble } from '../../../base/errors.ts';
import { Report } from '../../../base/report.ts';
import { StateFile } from '../../../delivery/state-file.ts';
import { Finder, globTest } from '../../../input/finding/finder.ts';
import type { Track } from './generation.ts';
import type { Pool } from './open-files.ts';
import { Tracker } from './rotation/follower.ts';
import { Ledger, TAIL_STATE, type TailState } from './tail-state.ts';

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
}

function stateAt(path: string, report: Report): StateFile<TailState> {
  if (!existsSync(path)) throw new Trouble(`there is no state at ${path}. Give the file that tail --state was given.`);
  return new StateFile<TailState>(path, TAIL_STATE, report);
}

function usable(path: string, data: TailState | undefined): TailState {
  if (!data) throw new Trouble(`${path} holds no positions that can be read`);
  return data;
}

/** Holds a saved state against the disk as a restart would, and changes nothing. */
export async function tailStatus(path: string, report: Report): Promise<TailStatus> {
  const file = stateAt(path, report);
  const state = usable(path, file.load().data);
  const running = file.inUse;
  const ledger = new Ledger(state, state);
  const before = new Map([...ledger.tracks].map((track, index) => [track, state.tracks[index]!]));
  const ignores = ({ path, mtime }: { path: string; mtime: number }) =>
    path.startsWith(file.path) || Date.now() - mtime > (state.ignoreOlder ?? Number.POSITIVE_INFINITY);
  const options = { encoding: state.encoding, timing: { doubt: 0, quiet: 0 }, ignores };
  const tracker = new Tracker(new Finder(state.wanted), ledger, options, new Report('', false, () => {}));
  const survey = await tracker.scan();

  const files: FileStatus[] = [];
  for (const track of ledger.tracks) {
    const saved = before.get(track);
    // A running tail may still have it open.
    const heldOpen =
      running &&
      saved !== undefined &&
      track.goneAt !== undefined &&
      saved.goneAt === undefined &&
      saved.key === track.key;
    if (heldOpen) Object.assign(track, { size: saved.size, lost: saved.lost });
    const size = track.unmeasured ? Math.max(track.size, tracker.pool.open(track)?.claimedSize() ?? 0) : track.size;
    const lag = track.paused ? 0 : Math.max(0, size - track.saved);
    if (track.goneAt && lag === 0 && track.lost === 0) continue;
    const read = Math.min(size, Math.max(track.saved, running ? (saved?.read ?? 0) : 0));
    const since = saved?.waitingSince ?? Math.min(track.mtime, Date.now());
    const why = heldOpen ? 'deleted, held open' : await whyIdle(track, lag, running, tracker.pool);
    const { file, path, stream, lost } = track;
    const age_seconds = lag > 0 ? Math.round((Date.now() - since) / 1000) : 0;
    files.push({ file, path, stream, size, read, saved: track.saved, lag, age_seconds, lost, state: why });
  }
  tracker.pool.closeAll();
  for (const [path, why] of new Map([...(running ? state.problems : []), ...survey.problems])) {
    const listed = files.find((each) => each.path === path);
    if (listed) listed.state = `unreadable: ${why}`;
    else files.push(unread(path, `unreadable: ${why}`));
  }
  for (const [path, why] of survey.unsent) files.push(unread(path, `not sent: ${why}`));
  return { running, files, lost: files.reduce((sum, { lost }) => sum + lost, ledger.lostEarlier) };
}

function unread(path: string, state: string): FileStatus {
  return { file: path, path, stream: '', size: 0, read: 0, saved: 0, lag: 0, age_seconds: 0, lost: 0, state };
}

async function whyIdle(track: Track, lag: number, running: boolean, pool: Pool): Promise<string> {
  if (track.goneAt) return 'gone';
  if (track.paused) return 'no longer followed';
  if (lag === 0) return 'caught up';
  const rest = lag <= 65_536 ? await pool.open(track)?.read(track.saved, lag) : undefined;
  if (rest && !rest.includes(10)) return 'waiting for the end of a line';
  return running ? 'waiting for the sink' : 'tail is not running';
}

/** Makes the next run send the files that match from their start. Returns their paths. */
export async function rewind(path: string, globs: readonly string[], report: Report): Promise<string[]> {
  const file = stateAt(path, report);
  const state = usable(path, (await file.open()).data);
  try {
    const matches = globTest(globs, process.cwd());
    const ledger = new Ledger(state, state);
    const options = { encoding: state.encoding, timing: { doubt: 0, quiet: 0 }, ignores: () => true };
    const tracker = new Tracker(new Finder(state.wanted), ledger, options, report);
    await tracker.scan();
    tracker.pool.closeAll();
    const linked = (track: Track) => track.path === track.home && matches(track.file);
    const chosen = [...ledger.tracks].filter((track) => !track.goneAt && (matches(track.path) || linked(track)));
    if (chosen.length === 0)
      throw new Trouble(`no file in ${path} matches ${globs.join(' or ')}. Without --rewind, status lists them.`);
    for (const track of chosen) Object.assign(track, { saved: 0, read: 0 });
    await file.save({ ...ledger.toState(), lookedAt: state.lookedAt });
    return chosen.map((track) => track.path);
  } finally {
    file.close();
  }
}
