import { resolve } from 'node:path';
import { Trouble } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { detached } from '../../../base/text.ts';
import type { Zone } from '../../../base/zone.ts';
import type { Sink } from '../../../delivery/contracts.ts';
import { defused } from '../../../delivery/marks/mark.ts';
import { DeadLetters } from '../../../delivery/sinks/dead-letters.ts';
import type { Template } from '../../../language/template.ts';
import type { Batch } from '../../../records/batch.ts';
import { LogRecord } from '../../../records/record.ts';
import { RollingFile, type RollOptions } from './rolling-file.ts';

const MAX_NAME = 240;
const MAX_PATH = 4000;

export interface FileSinkOptions extends RollOptions {
  path: Template;
  value?: Template | undefined;
  zone: Zone;
  maxOpen: number;
  deadLetter?: string | undefined;
}

/** A field's value as one part of a path: it can name no other folder, and no hidden file. */
export function pathSafe(text: string): string {
  return text.replace(/[/\\\0-\x1f\x7f]/g, '_').replace(/^\.+|^$/, (dots) => '_'.repeat(dots.length || 1));
}

/** Appends each record to the file that its fields name. */
export class FileSink implements Sink {
  /** The least recently written comes first. */
  private readonly files = new Map<string, RollingFile>();
  private closing: Promise<unknown> = Promise.resolve();
  private readonly dead: DeadLetters;

  constructor(
    private readonly options: FileSinkOptions,
    private readonly report: Report,
  ) {
    this.dead = new DeadLetters(options.deadLetter, 'to-file', report);
    if (options.path.source.endsWith('/')) throw new Trouble(`${options.path.source} is a folder. Add a file name.`);
  }

  async write(batch: Batch): Promise<void> {
    const { path, value, zone } = this.options;
    const { fixed } = path;
    if (fixed !== undefined && !value) return this.append(fixed, defused(batch).bytes);
    const byPath = new Map<string, string[]>();
    for (const record = new LogRecord(defused(batch)); record.next(); ) {
      const name = fixed ?? path.render(record, zone, pathSafe);
      const line = value ? value.render(record, zone) : String(record);
      const lines = byPath.get(name ?? '');
      if (name === undefined || line === undefined)
        this.setAside(record, (name === undefined ? path : value!).explain(record, zone));
      else if (lines) lines.push(line);
      else if (tooLong(name)) this.setAside(record, `its fields make too long a path of '${path.source}'`);
      else byPath.set(name, [line]);
    }
    for (const [name, lines] of byPath) await this.append(name, Buffer.from(`${lines.join('\n')}\n`));
  }

  async flush(): Promise<void> {
    await Promise.all([this.closing, this.dead.sync(), ...[...this.files.values()].map((file) => file.sync())]);
  }

  async close(): Promise<void> {
    await Promise.all([this.closing, this.dead.close(), ...[...this.files.values()].map((file) => file.close())]);
  }

  private setAside(record: LogRecord, why: string): void {
    this.dead.add(record.batch.line(record.number), why);
  }

  private async append(name: string, lines: Buffer): Promise<void> {
    const file = this.files.get(name) ?? new RollingFile(resolve(name), this.options, this.report);
    this.files.delete(name);
    this.files.set(detached(name), file);
    if (this.files.size > this.options.maxOpen) {
      const [oldest, idle] = this.files.entries().next().value!;
      this.files.delete(oldest);
      this.closing = idle.close();
      await this.closing;
    }
    await file.append(lines);
  }
}

const tooLong = (path: string) =>
  Buffer.byteLength(path) > MAX_PATH || path.split('/').some((part) => Buffer.byteLength(part) > MAX_NAME);
