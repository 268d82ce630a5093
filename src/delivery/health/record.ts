// The health record: what a running pipeline says of itself, beside its state.
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { errorCode, reason, Trouble } from '../../base/errors.ts';
import type { Finding, Vitals } from '../../base/vitals.ts';
import type { Ending } from '../contracts.ts';

const FORMAT = 'logkit health';
const VERSION = 1;

/** What adds up over the commands of a pipeline, and over its runs. */
export interface Totals {
  counts: Record<string, number>;
  deadLetters: string[];
  incident?: Finding | undefined;
}

/** Times are epoch milliseconds. */
export interface HealthRecord {
  pid: number;
  startedAt: number;
  /** When it was written. */
  at: number;
  /** Absent while the pipeline runs, and for good if it is killed. */
  ended?: Ending | undefined;
  failure?: string | undefined;
  /** The records that the source has given, in all runs. */
  read: number;
  /** When the sink last confirmed records, and since when others have waited for that. */
  confirmedAt?: number | undefined;
  waitingSince?: number | undefined;
  commands: Vitals[];
  /** The totals of the runs before this one. */
  earlier: Totals;
}

export const healthPath = (state: string): string => `${state}.health`;

/** Where a dead-letter file lies while its records are being sent again. */
export const resendingPath = (path: string): string => `${path}.resending`;

/** Whether a dead-letter file holds records that nobody has sent again. One that we may not look at is taken to. */
export function holdsDeadLetters(path: string): boolean {
  try {
    return (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > 0 || existsSync(resendingPath(path));
  } catch {
    return true;
  }
}

/** The record is not synced: a power cut may cost its counts, and no position depends on it. */
export function writeHealth(state: string, record: HealthRecord): void {
  const path = healthPath(state);
  writeFileSync(`${path}.tmp`, `${JSON.stringify({ format: FORMAT, version: VERSION, ...record })}\n`);
  renameSync(`${path}.tmp`, path);
}

/** Undefined if no pipeline has left a whole record beside this state. */
export function readHealth(state: string): HealthRecord | undefined {
  const path = healthPath(state);
  let saved: (HealthRecord & { format?: string; version?: number }) | null;
  try {
    saved = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
    throw new Trouble(`cannot read ${path}: ${reason(error)}. Run as the pipeline's user.`);
  }
  return saved?.format === FORMAT && saved.version === VERSION ? saved : undefined;
}

/** A record's commands. A queue among them can outlive the source, and then its own record has the later news. */
export function commandsOf({ commands }: HealthRecord): Vitals[] {
  const latest = new Map(commands.map((vitals) => [vitals.id, vitals]));
  for (const { id, state } of commands) {
    const own = state === undefined ? undefined : readHealth(state);
    if (!own?.commands.some((vitals) => vitals.id === id)) continue;
    for (const vitals of own.commands) if (vitals.at > (latest.get(vitals.id)?.at ?? 0)) latest.set(vitals.id, vitals);
  }
  return [...latest.values()];
}

export function totalsOf(all: readonly Totals[]): Totals {
  const counts: Totals['counts'] = {};
  for (const each of all)
    for (const [name, count] of Object.entries(each.counts)) counts[name] = (counts[name] ?? 0) + count;
  return {
    counts,
    deadLetters: [...new Set(all.flatMap(({ deadLetters }) => deadLetters))],
    incident: all.flatMap(({ incident }) => incident ?? []).sort((a, b) => b.at - a.at)[0],
  };
}
