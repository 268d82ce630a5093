import { Alarm } from '../../../base/alarm.ts';
import { noteOutput } from '../../../base/disk/outputs.ts';
import type { Report } from '../../../base/report.ts';
import { detached } from '../../../base/text.ts';
import { MiB } from '../../../base/units.ts';
import type { Zone } from '../../../base/zone.ts';
import { defused } from '../../../delivery/marks/mark.ts';
import { DrivenSink } from '../../../delivery/sinks/driven-sink.ts';
import type { Template } from '../../../language/template.ts';
import { Event } from '../../../reading/event.ts';
import type { Batch } from '../../../records/batch.ts';
import { OutputFiles } from './output-files.ts';
import type { RollOptions } from './rolling-file.ts';

const MAX_NAME = 240;
const MAX_PATH = 4000;
/** With more files than can stay open, lines are gathered, so that each opening writes more of them. */
const GATHER = { bytes: 16 * MiB, restRatio: 3, mostMs: 2000 };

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
  private readonly files: OutputFiles;
  private readonly event: Event;
  /** The lines that wait for each file, and the size of the batches that they came from. */
  private gathered = new Map<string, string[]>();
  private gatheredBytes = 0;
  private restUntil = 0;
  private ended = false;
  private readonly alarm = new Alarm();

  constructor(
    private readonly options: FileSinkOptions,
    report: Report,
  ) {
    const files = new OutputFiles(options, report);
    super(files, { ...options, command: 'to-file' }, report);
    this.files = files;
    this.event = new Event({ zone: options.zone }, report);
    if (options.path.fixed !== undefined) noteOutput(options.path.fixed);
  }

  /** One file can be synced after every batch. */
  override get eagerFlushes(): number | undefined {
    return this.options.path.fixed === undefined ? undefined : 1;
  }

  async write(batch: Batch): Promise<void> {
    const { path, value, zone } = this.options;
    const { fixed } = path;
    const safe = defused(batch);
    if (fixed !== undefined && !value) return this.driver.post([[fixed, [safe.bytes]]], safe.bytes.length);
    const byPath = this.gathered;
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
    this.gatheredBytes += safe.bytes.length;
    if (byPath.size <= this.files.capacity || this.gatheredBytes >= GATHER.bytes) await this.writeGathered();
  }

  end(): void {
    this.ended = true;
    this.alarm.ring();
  }

  override async flush(confirming = true): Promise<void> {
    await this.alarm.until(() => this.ended || this.gathered.size === 0, this.restUntil - performance.now());
    await this.writeGathered();
    await super.flush();
    if (confirming || this.ended) await this.files.sync();
  }

  private async writeGathered(): Promise<void> {
    const { gathered, gatheredBytes } = this;
    const startedAt = performance.now();
    this.gathered = new Map();
    this.gatheredBytes = 0;
    if (gathered.size === 0) return;
    const groups = [...gathered].map(([name, lines]) => [name, [Buffer.from(`${lines.join('\n')}\n`)]] as const);
    await this.driver.post(groups, gatheredBytes);
    this.restUntil = performance.now() + Math.min(GATHER.mostMs, GATHER.restRatio * (performance.now() - startedAt));
    this.alarm.ring();
  }
}

const tooLong = (path: string) =>
  Buffer.byteLength(path) > MAX_PATH || path.split('/').some((part) => Buffer.byteLength(part) > MAX_NAME);
