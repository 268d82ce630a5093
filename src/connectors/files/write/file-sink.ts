import { resolve } from 'node:path';
import { Trouble } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { detached } from '../../../base/text.ts';
import { MiB } from '../../../base/units.ts';
import type { Zone } from '../../../base/zone.ts';
import { defused } from '../../../delivery/marks/mark.ts';
import { DrivenSink } from '../../../delivery/sinks/driven-sink.ts';
import { type Answer, DELIVERED, type Sender } from '../../../delivery/sinks/sender.ts';
import type { Template } from '../../../language/template.ts';
import { Event } from '../../../reading/event.ts';
import type { Batch } from '../../../records/batch.ts';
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
export class FileSink extends DrivenSink<Buffer, string> {
  override readonly remote = false;
  private readonly files: OpenFiles;
  private readonly event: Event;

  constructor(
    private readonly options: FileSinkOptions,
    report: Report,
  ) {
    if (options.path.source.endsWith('/')) throw new Trouble(`${options.path.source} is a folder. Add a file name.`);
    const files = new OpenFiles(options, report);
    super(files, { ...options, command: 'to-file' }, report);
    this.files = files;
    this.event = new Event({ zone: options.zone }, report);
  }

  write(batch: Batch): Promise<void> {
    const { path, value, zone } = this.options;
    const { fixed } = path;
    const safe = defused(batch);
    if (fixed !== undefined && !value) return this.driver.post([[fixed, [safe.bytes]]], safe.bytes.length);
    const byPath = new Map<string, string[]>();
    for (const event = this.event.open(safe); event.next(); ) {
      const name = fixed ?? path.render(event, zone, pathSafe);
      const line = value ? value.render(event, zone) : String(event.record);
      const lines = byPath.get(name ?? '');
      if (name === undefined || line === undefined)
        this.driver.setAside(safe.line(event.number), (name === undefined ? path : value!).explain(event, zone));
      else if (lines) lines.push(line);
      else if (tooLong(name))
        this.driver.setAside(safe.line(event.number), `its fields make too long a path of '${path.source}'`);
      else byPath.set(detached(name), [line]);
    }
    const groups = [...byPath].map(([name, lines]) => [name, [Buffer.from(`${lines.join('\n')}\n`)]] as const);
    return this.driver.post(groups, safe.bytes.length);
  }

  override async flush(): Promise<void> {
    await super.flush();
    await this.files.sync();
  }
}

/** Appends lines to files, and keeps the latest of them open. */
class OpenFiles implements Sender<Buffer, string> {
  readonly limits = { bytes: 4 * MiB, undelivered: 1, atOnce: 1 };
  /** The least recently written comes first. */
  private readonly files = new Map<string, RollingFile>();
  private closing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly options: FileSinkOptions,
    private readonly report: Report,
  ) {}

  sizeOf = (lines: Buffer) => lines.length;

  async send(items: Buffer[], name: string): Promise<Answer> {
    const file = this.files.get(name) ?? new RollingFile(resolve(name), this.options, this.report);
    this.files.delete(name);
    this.files.set(name, file);
    if (this.files.size > this.options.maxOpen) {
      const [oldest, idle] = this.files.entries().next().value!;
      this.files.delete(oldest);
      this.closing = idle.close();
      await this.closing;
    }
    for (const lines of items) await file.append(lines);
    return DELIVERED;
  }

  async sync(): Promise<void> {
    await Promise.all([this.closing, ...[...this.files.values()].map((file) => file.sync())]);
  }

  async close(): Promise<void> {
    await Promise.all([this.closing, ...[...this.files.values()].map((file) => file.close())]);
  }
}

const tooLong = (path: string) =>
  Buffer.byteLength(path) > MAX_PATH || path.split('/').some((part) => Buffer.byteLength(part) > MAX_NAME);
