import { createReadStream, createWriteStream, existsSync, renameSync, statSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { AppendFile } from '../../../base/disk/append-file.ts';
import { syncFolder } from '../../../base/disk/durable.ts';
import { noteOutput } from '../../../base/disk/outputs.ts';
import { reason, Trouble } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';

export interface RollOptions {
  /** Bytes and milliseconds. */
  rollSize?: number | undefined;
  rollAge?: number | undefined;
  /** Compresses a file once it is rolled. */
  gzip?: boolean;
}

const ROLLED = /^\.\d{8}T\d{6}Z(?:-\d+)?$/;

/** A file of lines that is renamed to `NAME.<UTC time>`, between two lines, when it is too large or too old. */
export class RollingFile {
  private readonly file: AppendFile;

  constructor(
    private readonly path: string,
    private readonly options: RollOptions,
    report: Report,
  ) {
    this.file = new AppendFile(path, report);
  }

  async append(lines: Buffer): Promise<void> {
    const { rollSize = Number.POSITIVE_INFINITY, rollAge = Number.POSITIVE_INFINITY } = this.options;
    if (Math.min(rollSize, rollAge) === Number.POSITIVE_INFINITY) return this.file.append(lines);
    // Opening repairs a torn last line, which must not be rolled away.
    this.file.append('');
    for (let rest = lines; rest.length > 0; ) {
      const { size, birthtimeMs, mtimeMs } = statSync(this.path, { throwIfNoEntry: false }) ?? {
        size: 0,
        birthtimeMs: 0,
        mtimeMs: 0,
      };
      const fits = rest.subarray(0, Math.max(0, rollSize - size)).lastIndexOf(0x0a) + 1;
      if (size > 0 && (fits === 0 || Date.now() - (birthtimeMs || mtimeMs) >= rollAge)) await this.roll();
      else {
        const end = fits || rest.indexOf(0x0a) + 1;
        this.file.append(rest.subarray(0, end));
        rest = rest.subarray(end);
      }
    }
  }

  sync(folders: Set<string>): Promise<void> {
    return this.file.sync(folders);
  }

  release(): Promise<void> {
    return this.file.release();
  }

  private async roll(): Promise<void> {
    await this.file.close();
    const stem = `${this.path}.${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}`;
    let rolled = stem;
    for (let number = 1; existsSync(rolled) || existsSync(`${rolled}.gz`); number++)
      rolled = `${stem}-${String(number).padStart(4, '0')}`;
    try {
      await rename(this.path, rolled);
      await syncFolder(dirname(this.path));
      if (this.options.gzip) await this.compressRolled();
    } catch (error) {
      throw new Trouble(`cannot roll ${this.path}: ${reason(error)}. Mend that and run again.`);
    }
  }

  /** All that are not compressed yet, since a crash may have left one. */
  private async compressRolled(): Promise<void> {
    const { createGzip } = await import('node:zlib');
    const [folder, own] = [dirname(this.path), basename(this.path)];
    for (const name of await readdir(folder)) {
      if (!name.startsWith(own) || !ROLLED.test(name.slice(own.length))) continue;
      const [plain, partial] = [join(folder, name), join(folder, `.${name}.tmp`)];
      await pipeline(createReadStream(plain), createGzip(), createWriteStream(partial, { flush: true }));
      renameSync(partial, `${plain}.gz`);
      noteOutput(`${plain}.gz`, plain);
      await syncFolder(folder);
      await rm(plain);
    }
  }
}
