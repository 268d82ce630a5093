import {
  closeSync,
  fchmodSync,
  fdatasync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { errorCode, ifPossible, reason, Trouble } from '../errors.ts';
import type { Report } from '../report.ts';
import { plural } from '../text.ts';
import { KiB } from '../units.ts';
import { syncFolder } from './durable.ts';
import { noteOutput } from './outputs.ts';

const NEWLINE = 0x0a;

/** A file of lines that only grows. It opens on first use, and again if someone renames or deletes it. */
export class AppendFile {
  private fd: number | undefined;
  private dirty = false;
  /** The file as `release` left it, and the inodes that were released with lines not yet synced. */
  private released: { ino: bigint; size: bigint } | undefined;
  private readonly unsynced = new Set<bigint>();
  private readonly newEntries = new Set<string>();
  /** Syncs and closes, in order, so that no descriptor is closed under a sync. */
  private settled: Promise<void> = Promise.resolve();

  constructor(
    readonly path: string,
    private readonly report: Report,
    private readonly mode = 0o666,
  ) {}

  /** Writes whole lines, or nothing. */
  append(lines: Uint8Array | string): void {
    try {
      const { fd, size } = this.current();
      this.dirty = true;
      try {
        writeFileSync(fd, lines);
      } catch (error) {
        if (fstatSync(fd).isFile()) ftruncateSync(fd, size);
        throw error;
      }
      if (size === 0) noteOutput(this.path);
    } catch (error) {
      throw this.trouble(error);
    }
  }

  /** Resolves once all appended so far would survive a power cut. Given `folders`, it leaves those to the caller. */
  sync(folders?: Set<string>): Promise<void> {
    const { fd, dirty } = this;
    const [entries, inodes] = [[...this.newEntries], [...this.unsynced]];
    this.dirty = false;
    this.newEntries.clear();
    this.unsynced.clear();
    return this.inTurn(async () => {
      if (fd !== undefined && dirty && fstatSync(fd).isFile()) await promisify(fdatasync)(fd);
      for (const ino of inodes) await this.syncReleased(ino);
      for (const folder of entries)
        if (folders) folders.add(folder);
        else await syncFolder(folder);
    });
  }

  /** Gives its descriptor back without waiting for the disk. The next `sync` still covers what was appended. */
  release(): Promise<void> {
    const { fd } = this;
    if (fd === undefined) return this.settled;
    const stats = fstatSync(fd, { bigint: true });
    this.released = { ino: stats.ino, size: stats.size };
    if (this.dirty && stats.isFile()) this.unsynced.add(stats.ino);
    this.dirty = false;
    this.fd = undefined;
    return this.inTurn(async () => closeSync(fd));
  }

  /** Syncs and closes. A later `append` opens the path again. */
  close(): Promise<void> {
    const { fd } = this;
    void this.sync();
    this.fd = undefined;
    return this.inTurn(async () => {
      if (fd !== undefined) closeSync(fd);
    });
  }

  /** The file may have been rotated meanwhile. If it has left the folder, it is no longer ours to keep safe. */
  private async syncReleased(ino: bigint): Promise<void> {
    const isIt = (path: string) => statSync(path, { throwIfNoEntry: false, bigint: true })?.ino === ino;
    const folder = dirname(this.path);
    try {
      const path = isIt(this.path)
        ? this.path
        : readdirSync(folder)
            .map((name) => join(folder, name))
            .find(isIt);
      const file = path === undefined ? undefined : await open(path, 'r');
      await file?.datasync().finally(() => file.close());
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.settled = this.settled.then(() => step().catch((error) => Promise.reject(this.trouble(error))));
    // A failure stays in the chain, for every later sync to report.
    this.settled.catch(() => {});
    return this.settled;
  }

  private current(): { fd: number; size: number } {
    const named = statSync(this.path, { throwIfNoEntry: false, bigint: true });
    if (this.fd !== undefined) {
      const held = fstatSync(this.fd, { bigint: true });
      if (named?.ino === held.ino && named.dev === held.dev) return { fd: this.fd, size: Number(held.size) };
      void this.close();
    }
    if (!named) {
      const top = mkdirSync(dirname(this.path), { recursive: true }) ?? this.path;
      for (let made = this.path; made.length >= top.length; made = dirname(made)) this.newEntries.add(dirname(made));
    }
    this.fd = openSync(this.path, 'a+', this.mode);
    const untouched = named && named.ino === this.released?.ino && named.size === this.released.size;
    if (named && this.unsynced.delete(named.ino)) this.dirty = true;
    if (untouched) return { fd: this.fd, size: Number(named.size) };
    const size = this.repair(this.fd);
    if (size > 0) noteOutput(this.path);
    return { fd: this.fd, size };
  }

  /** Deals with a last line that has no end, and returns the size of the file. */
  private repair(fd: number): number {
    const { size, mode } = fstatSync(fd);
    const block = Buffer.allocUnsafe(Math.min(size, 2 * KiB));
    let whole = size;
    for (let found = -1; found < 0 && whole > 0; whole += found + 1) {
      const length = Math.min(block.length, whole);
      whole -= length;
      found = block.subarray(0, readSync(fd, block, 0, length, whole)).lastIndexOf(NEWLINE);
    }
    if (whole === size) return size;
    // Another process may be in the middle of a write. Linux lets no change of mode begin before that has ended.
    ifPossible(() => fchmodSync(fd, mode));
    if (fstatSync(fd).size !== size) return this.repair(fd);
    // It was never confirmed if it is ours. It may be someone else's, so it is moved and not destroyed.
    const torn = Buffer.alloc(size - whole + 1, NEWLINE);
    readSync(fd, torn, 0, size - whole, whole);
    writeFileSync(`${this.path}.torn`, torn, { flag: 'a', mode: this.mode });
    ftruncateSync(fd, whole);
    this.report.warn(
      `${this.path} ended in half a line; moved its ${plural(size - whole, 'byte')} to ${this.path}.torn`,
    );
    return whole;
  }

  private trouble(error: unknown): Trouble {
    return new Trouble(`cannot write ${this.path}: ${reason(error)}. Mend that and run again.`);
  }
}
