// Judges a pipeline's health from what it says of itself and from the disk. `status`, `run` and the page share this.
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isLocked } from '../../base/disk/lock.ts';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatDuration, formatSize } from '../../base/units.ts';
import type { Vitals } from '../../base/vitals.ts';
import { type FileStatus, type TailStatus, tailStatus } from '../../connectors/files/follow/status.ts';
import { commandsOf, type HealthRecord, holdsDeadLetters, readHealth, totalsOf } from '../../delivery/health/record.ts';
import { ownerOf } from '../../delivery/state-file.ts';

/** A pipeline that has not written its record for this long is hanging. */
const SILENT_MS = 60_000;
/** How long an alert, such as one about lost bytes, keeps a pipeline unhealthy. */
const INCIDENT_MS = 3_600_000;
/** The most files that are named for one kind of problem. */
const MAX_NAMED = 10;

/** One pipeline. Sizes are in bytes, and counts cover all its runs. */
export interface Health {
  pipeline: string;
  /** `finished` has read all its input, `stopped` was told to end, and `died` was killed. */
  state: 'running' | 'unresponsive' | 'finished' | 'stopped' | 'failed' | 'died';
  running: boolean;
  /** True if there are no problems. */
  healthy: boolean;
  /** Whole sentences, each of which says what to look at. */
  problems: string[];
  /** What waits in files and queues, and how long some of it has seen no progress. */
  lag: number;
  age_seconds: number;
  /** How long ago the sink last confirmed records. */
  confirmed_seconds_ago?: number | undefined;
  /** Why the sink cannot deliver, and for how long that has been so. */
  retrying?: string | undefined;
  retrying_seconds: number;
  read: number;
  retries: number;
  dropped: number;
  dead_letters: number;
  /** The dead-letter files whose records have not been sent again. */
  dead_letter_files: string[];
  lost: number;
  unreadable: number;
  unmatched: number;
  /** Known only under `run`. */
  restarts?: number | undefined;
  files: FileStatus[];
}

/** What is known of a pipeline. */
export interface Evidence {
  name: string;
  running: boolean;
  record?: HealthRecord | undefined;
  tail?: TailStatus | undefined;
}

/** The health of the pipeline whose source has this state file. A buffer's folder will do as well. */
export async function healthAt(path: string, report: Report): Promise<Health> {
  const state = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'state') : path;
  // A pipeline writes its ending before it frees the lock, so the lock is looked at first.
  const running = isLocked(`${state}.lock`);
  const record = readHealth(resolve(state));
  if (!record && !existsSync(state))
    throw new Trouble(`there is no state at ${path}. Give the file that the source's --state was given.`);
  return judge({ name: path, running, record, tail: await tailAt(state, report) });
}

/** The files of a tail. Undefined for the state of any other source. */
export async function tailAt(state: string, report: Report): Promise<TailStatus | undefined> {
  return existsSync(state) && (ownerOf(state) ?? 'tail') === 'tail' ? tailStatus(state, report) : undefined;
}

export function judge(evidence: Evidence): Health {
  const { name, running, record, tail } = evidence;
  const now = Date.now();
  const since = (time: number) => formatDuration(Math.max(0, now - time));
  const seconds = (time: number | undefined) => (time === undefined ? 0 : Math.max(0, Math.round((now - time) / 1000)));
  const state = stateOf(evidence, now);
  const commands = record ? commandsOf(record) : [];
  const { counts, deadLetters, incident } = totalsOf(record ? [record.earlier, ...commands] : []);
  const waiting = deadLetters.filter(holdsDeadLetters);
  const stalled = running ? commands.find(({ outage }) => outage) : undefined;
  const files = tail?.files ?? [];
  const unreadable = files.filter(({ state }) => /^(?:unreadable|not sent)/.test(state));

  const problems = [
    state === 'died' && `it was killed, and has not been started again; it was last heard ${since(record!.at)} ago`,
    state === 'failed' && `it failed ${since(record!.at)} ago: ${record!.failure}`,
    state === 'unresponsive' && `its process ${record!.pid} has given no sign of life for ${since(record!.at)}`,
    stalled && `${stalled.command} has been retrying for ${since(stalled.outage!.at)}: ${stalled.outage!.message}`,
    ...(state === 'stopped' ? [] : commands.flatMap(problemsOf)),
    ...some(unreadable.map(({ path, state }) => `${path} is ${state}`)),
    ...some((tail?.unmatched ?? []).map((pattern) => `no file matches ${pattern}`)),
    tail && tail.newlyLost > 0 && `${formatSize(tail.newlyLost)} were truncated or deleted before delivery`,
    incident && now - incident.at < INCIDENT_MS && `${since(incident.at)} ago: ${incident.message}`,
    ...waiting.map((path) => `records are set aside in ${path}; see logkit dead-letters`),
  ].filter((problem) => typeof problem === 'string');

  return {
    pipeline: name,
    state,
    running,
    healthy: problems.length === 0,
    problems,
    lag: files.reduce((sum, { lag }) => sum + lag, 0) + commands.reduce((sum, { backlog = 0 }) => sum + backlog, 0),
    age_seconds: files.reduce((most, file) => Math.max(most, file.age_seconds), waitedSeconds(evidence, commands)),
    confirmed_seconds_ago: record?.confirmedAt === undefined ? undefined : seconds(record.confirmedAt),
    retrying: stalled?.outage?.message,
    retrying_seconds: seconds(stalled?.outage?.at),
    read: record?.read ?? 0,
    retries: counts.retries ?? 0,
    dropped: counts.dropped ?? 0,
    dead_letters: counts['set aside'] ?? 0,
    dead_letter_files: waiting,
    lost: tail?.lost ?? 0,
    unreadable: unreadable.length,
    unmatched: tail?.unmatched.length ?? 0,
    files,
  };
}

function stateOf({ running, record }: Evidence, now: number): Health['state'] {
  if (running) return record && !record.ended && now - record.at > SILENT_MS ? 'unresponsive' : 'running';
  if (!record) return 'stopped';
  return record.ended === 'complete' ? 'finished' : (record.ended ?? 'died');
}

/** The longest that records have waited for a confirmation: at the source, or in a queue behind it. */
function waitedSeconds({ record, running, tail }: Evidence, commands: readonly Vitals[]): number {
  const queues = commands.flatMap(({ state, backlog }) => (state && backlog && readHealth(state)) || []);
  const times = [
    ...(record?.waitingSince && (running || !tail) ? [record.waitingSince] : []),
    ...queues.map(({ waitingSince, ended, at }) => waitingSince ?? (ended ? at : Date.now())),
  ];
  return Math.round(Math.max(0, ...times.map((time) => Date.now() - time)) / 1000);
}

const problemsOf = ({ command, problems }: Vitals) => problems.map((problem) => `${command}: ${problem}`);

function some(problems: string[]): string[] {
  const more = problems.length - MAX_NAMED;
  return more > 0 ? [...problems.slice(0, MAX_NAMED), `${more.toLocaleString('en-US')} more are like these`] : problems;
}

export interface Limits {
  maxLag?: number | undefined;
  maxAge?: number | undefined;
  /** Whether it must be running. */
  running?: boolean;
}

/** The same health, with a problem for each limit that it breaches. */
export function heldTo(health: Health, { maxLag, maxAge, running }: Limits): Health {
  const waited = (seconds: number) => `waited for ${formatDuration(seconds * 1000)}, which is over --max-age`;
  const isLate = ({ age_seconds }: { age_seconds: number }) => maxAge !== undefined && age_seconds * 1000 > maxAge;
  const late = health.files.filter(isLate).map(({ path, age_seconds }) => `${path} has ${waited(age_seconds)}`);
  const problems = [
    ...health.problems,
    ...(running && !health.running ? ['it is not running'] : []),
    ...(maxLag !== undefined && health.lag > maxLag
      ? [`${formatSize(health.lag)} behind, which is over --max-lag`]
      : []),
    ...(late.length === 0 && isLate(health) ? [`records have ${waited(health.age_seconds)}`] : some(late)),
  ];
  return { ...health, healthy: problems.length === 0, problems };
}
