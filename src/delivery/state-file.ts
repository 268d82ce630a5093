import { createHash } from 'node:crypto';
import { readFileSync, renameSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { checkWritable, makeFolder, replaceFile } from '../base/disk/durable.ts';
import { isLocked, lock } from '../base/disk/lock.ts';
import { errorCode, reason, Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';

export interface StateFormat {
  /** The command that the state belongs to. */
  readonly name: string;
  readonly version: number;
}

export interface Loaded<Data> {
  /** Undefined at the very first start, or if both copies are damaged. */
  data: Data | undefined;
  damaged: boolean;
}

/** What is added to a state's name for the files beside it. */
const COMPANIONS = ['', '.prev', '.tmp', '.lock', '.damaged', '.journal', '.journal.tmp', '.health', '.health.tmp'];

/** A state file, and those that go with it. */
export const filesOfState = (path: string): string[] => COMPANIONS.map((suffix) => resolve(path) + suffix);

/** The command that a state belongs to, if its start says. */
export function ownerOf(path: string): string | undefined {
  return /^\{\s*"format":\s*"logkit ([\w-]+)"/.exec(readFileSync(path, 'latin1'))?.[1];
}

export const checksum = (json: string) => createHash('sha256').update(json).digest('hex').slice(0, 16);

/** A small JSON document that survives crashes: `PATH`, the copy before it in `PATH.prev`, and `PATH.lock`. */
export class StateFile<Data> {
  readonly path: string;
  private current: string | undefined;
  private unlock: (() => void) | undefined;

  constructor(
    path: string,
    private readonly format: StateFormat,
    private readonly report: Report,
  ) {
    this.path = resolve(path);
  }

  get inUse(): boolean {
    return isLocked(`${this.path}.lock`);
  }

  /** The bytes that it had when it was last loaded or saved. */
  get size(): number {
    return this.current?.length ?? 0;
  }

  /** Locks the state against a second run, and loads it. */
  async open(): Promise<Loaded<Data>> {
    try {
      await makeFolder(dirname(this.path));
      this.unlock = await lock(`${this.path}.lock`);
    } catch (error) {
      throw error instanceof Trouble ? error : this.cannot('lock', error);
    }
    if (!this.unlock) {
      throw new Trouble(`${this.path} is in use by another logkit. Stop that one, or give this one its own --state.`);
    }
    this.report.state ??= this.path;
    const loaded = this.load();
    if (loaded.damaged) renameSync(this.path, `${this.path}.damaged`);
    if (loaded.damaged && this.current) await replaceFile(this.path, this.current);
    return loaded;
  }

  /** Throws if `open` would, for any reason but another run. */
  check(): void {
    try {
      checkWritable(`${this.path}.tmp`);
    } catch (error) {
      throw this.cannot('save', error);
    }
    this.load();
  }

  /** Loads without locking or changing anything. */
  load(): Loaded<Data> {
    const text = this.text(this.path);
    const data = this.parse(text);
    if (data || text === undefined) return { data, damaged: false };
    const olderText = this.text(`${this.path}.prev`);
    // A state is one line, and has a copy from its first save on.
    if (olderText === undefined && /\n./.test(text))
      throw new Trouble(`${this.path} is not a state of logkit, and is left as it is. Give --state a file of its own.`);
    const older = this.parse(olderText);
    const way = older ? `using the copy before it, ${this.path}.prev` : 'starting from the beginning';
    this.report.warn(`${this.path} is damaged; ${way}. Some records may be sent again; none is skipped.`);
    return { data: older, damaged: true };
  }

  /** Durable once it resolves. Calls must not overlap. */
  async save(data: Data): Promise<void> {
    const json = JSON.stringify(data);
    const { name, version } = this.format;
    const text = `{"format":"logkit ${name}","version":${version},"checksum":"${checksum(json)}","data":${json}}\n`;
    if (text === this.current) return;
    try {
      await writeFile(`${this.path}.prev`, this.current ?? text);
      await replaceFile(this.path, text);
    } catch (error) {
      throw this.cannot('save', error);
    }
    this.current = text;
  }

  close(): void {
    this.unlock?.();
    this.unlock = undefined;
  }

  private text(path: string): string | undefined {
    try {
      return readFileSync(path, 'utf8');
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return undefined;
      throw this.cannot('read', error);
    }
  }

  private parse(text = ''): Data | undefined {
    let saved: { format?: unknown; version: number; checksum: string; data?: Data } | null;
    try {
      saved = JSON.parse(text);
    } catch {
      return undefined;
    }
    if (typeof saved?.format !== 'string') return undefined;
    if (saved.format !== `logkit ${this.format.name}`) {
      throw new Trouble(`${this.path} is the state of ${saved.format}, not of ${this.format.name}. Use another file.`);
    }
    if (saved.version > this.format.version) {
      throw new Trouble(`${this.path} was written by a newer logkit. Upgrade, or use another --state.`);
    }
    if (saved.checksum !== checksum(JSON.stringify(saved.data ?? null))) return undefined;
    this.current = text;
    return saved.data;
  }

  cannot(verb: string, error: unknown): Trouble {
    return new Trouble(`cannot ${verb} the state ${this.path}: ${reason(error)}. Mend that and run again.`);
  }
}
