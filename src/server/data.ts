import { readFileSync, statSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { makeFolder, replaceFile } from '../base/disk/durable.ts';
import { lock } from '../base/disk/lock.ts';
import { errorCode } from '../base/errors.ts';
import { statePath } from '../base/paths.ts';
import { Refusal } from './refusal.ts';
import type { AlertSpec, Heading, ReportSpec, SourceSpec, Token, User } from './shapes.ts';

const FORMAT = 'logkit serve';
const VERSION = 2;
const LOCK_TRIES = 20;

/** Of sessions and tokens only hashes are kept, so a copy of the file lets nobody in. */
export interface Account extends User {
  password: string;
  sessions: { hash: string; expires: number }[];
  tokens: (Token & { hash: string })[];
}

/** The `id` is the source's identity. It names the saved positions, so that a new source of an old name starts afresh. */
export interface SavedSource extends SourceSpec {
  id: string;
  /** It is no longer read. Its positions are kept as long as its events are, so that it can go on where it stopped. */
  removed?: true;
  /** What the senders of an HTTP source must give. */
  token?: string | undefined;
}

export interface SavedDashboard extends Heading {
  id: string;
  creator: string;
  created: number;
  reports: { id: string; report: ReportSpec }[];
}

export interface SavedAlert {
  id: string;
  source: string;
  creator: string;
  spec: AlertSpec;
  webhook?: string | undefined;
}

export interface Data {
  users: Account[];
  sources: SavedSource[];
  dashboards: SavedDashboard[];
  alerts: SavedAlert[];
}

export const isRemote = (store: string): boolean => /^\w+:\/\//.test(store);

/** Where the server's own data is: as given, else inside an embedded store, else under `$XDG_STATE_HOME`. */
export function dataFolder(store: string, given: string | undefined): string {
  if (given) return resolve(given);
  return isRemote(store) ? statePath('serve', store.replace(/\/$/, '').replace(/\W+/g, '-')) : resolve(store, '.serve');
}

/** Users, sources, dashboards and alerts, in one file that the server and `logkit users` can change side by side. */
export class DataFile {
  readonly path: string;
  private cached: { stamp: string; data: Data } | undefined;
  private changing: Promise<unknown> = Promise.resolve();

  constructor(readonly folder: string) {
    this.path = join(folder, 'server.json');
  }

  async makeFolder(): Promise<void> {
    if (statSync(this.folder, { throwIfNoEntry: false })) return;
    await makeFolder(this.folder);
    await chmod(this.folder, 0o700);
  }

  /** As it is on disk now. Not to be changed. */
  get now(): Data {
    const stats = statSync(this.path, { bigint: true, throwIfNoEntry: false });
    const stamp = `${stats?.ino}:${stats?.size}:${stats?.mtimeNs}`;
    if (this.cached?.stamp !== stamp) this.cached = { stamp, data: this.read() };
    return this.cached.data;
  }

  /** Applies `edit` to a fresh copy. Durable once it resolves; if `edit` throws, nothing changes. */
  change<Result>(edit: (data: Data) => Result): Promise<Result> {
    const done = this.changing.then(async () => {
      const unlock = await this.lock();
      try {
        const data = this.read();
        const result = edit(data);
        await replaceFile(this.path, `${JSON.stringify({ format: FORMAT, version: VERSION, ...data })}\n`, 0o600);
        this.cached = undefined;
        return result;
      } finally {
        unlock();
      }
    });
    this.changing = done.catch(() => {});
    return done;
  }

  private async lock(): Promise<() => void> {
    await this.makeFolder();
    for (let tries = 0; tries < LOCK_TRIES; tries++) {
      const unlock = await lock(`${this.path}.lock`);
      if (unlock) return unlock;
    }
    throw new Refusal(503, `${this.path} is being changed by another logkit. Try again.`);
  }

  // Starting empty after damage would offer the set-up link again, and forget who may see what.
  private read(): Data {
    let saved: (Data & { format?: string; version: number }) | undefined;
    try {
      saved = JSON.parse(readFileSync(this.path, 'utf8'));
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return { users: [], sources: [], dashboards: [], alerts: [] };
      if (!(error instanceof SyntaxError)) throw error;
    }
    if (saved?.format === FORMAT && saved.version > VERSION)
      throw new Refusal(500, `${this.path} was written by a newer logkit. Upgrade, or give another --data.`);
    // Version 1 had no alerts, and is otherwise the same.
    if (saved?.version === 1) saved.alerts = [];
    if (saved?.format !== FORMAT || ![saved.users, saved.sources, saved.dashboards, saved.alerts].every(Array.isArray))
      throw new Refusal(500, `${this.path} is damaged. Restore it from a backup, or remove it to start with no users.`);
    return { users: saved.users, sources: saved.sources, dashboards: saved.dashboards, alerts: saved.alerts };
  }
}
