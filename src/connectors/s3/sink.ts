import { Latest } from '../../base/latest.ts';
import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import type { Zone } from '../../base/zone.ts';
import type { Controls } from '../../delivery/contracts.ts';
import { defused, type Mark } from '../../delivery/marks/mark.ts';
import { DrivenSink } from '../../delivery/sinks/driven-sink.ts';
import type { Template } from '../../language/template.ts';
import { Event } from '../../reading/event.ts';
import type { Batch } from '../../records/batch.ts';
import { pathSafe } from '../files/write/file-sink.ts';
import { keyMaker, MAX_PREFIX, type Place } from './place.ts';
import type { S3Object, Uploader } from './uploader.ts';

const MAX_OPEN = 1000;
/** The open objects together may hold this many times --roll-size. */
const SIZES_HELD = 2;

export interface S3SinkOptions extends Place {
  value?: Template | undefined;
  zone: Zone;
  rollSize: number;
  rollAge: number;
  deadLetter?: string | undefined;
  retryFor?: number | undefined;
}

/** An object that still takes records. */
interface OpenObject {
  size: number;
  readonly lines: Buffer[];
  /** The newest mark when it was begun, which is as far as delivery can be confirmed until it is stored. */
  readonly markBefore: Mark | undefined;
}

/**
 * Gathers records into objects, by the prefix that their fields make. A flush at each mark would make objects tiny,
 * so it takes the marks itself, and confirms one when every object with a record from before it is stored.
 */
export class S3Sink extends DrivenSink<S3Object, string> {
  /** By prefix, oldest first. */
  private readonly objects = new Map<string, OpenObject>();
  private readonly event: Event;
  private readonly keyOf: (prefix: string) => string;
  private held = 0;
  private newestMark: Mark | undefined;
  private confirm: ((mark: Mark) => void) | undefined;
  private controls: Controls | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly confirmations = new Latest<Mark | undefined>(async (mark) => {
    await this.driver.flush();
    if (mark) this.confirm?.(mark);
  });

  constructor(
    private readonly options: S3SinkOptions,
    uploader: Uploader,
    report: Report,
  ) {
    super(uploader, { ...options, command: 'to-s3' }, report);
    this.event = new Event({ zone: options.zone }, report);
    this.keyOf = keyMaker(options.extension);
  }

  open(controls: Controls): void {
    this.controls = controls;
  }

  async write(batch: Batch): Promise<void> {
    const { rollSize, rollAge } = this.options;
    for (const [prefix, lines] of this.linesByPrefix(defused(batch))) {
      for (let rest = lines; rest.length > 0; ) {
        const object = this.objects.get(prefix) ?? { size: 0, lines: [], markBefore: this.newestMark };
        this.objects.set(prefix, object);
        // An object ends with the line that fills it.
        const end = rest.indexOf('\n', rollSize - object.size - 1) + 1 || rest.length;
        object.lines.push(rest.subarray(0, end));
        object.size += end;
        this.held += end;
        rest = rest.subarray(end);
        if (object.size >= rollSize) this.seal([prefix]);
      }
    }
    if (this.objects.size > MAX_OPEN || this.held > SIZES_HELD * rollSize) this.sealAll();
    if (this.objects.size > 0) this.timer ??= setTimeout(() => this.sealAll(), rollAge);
    await this.driver.post([], 0);
  }

  forward(mark: Mark, confirm: (mark: Mark) => void): void {
    [this.newestMark, this.confirm] = [mark, confirm];
    if (this.objects.size === 0) this.confirmStored();
  }

  end(): void {
    this.sealAll();
  }

  override async flush(): Promise<void> {
    await super.flush();
    await this.confirmations.idle();
  }

  override close(): Promise<void> {
    clearTimeout(this.timer);
    return super.close();
  }

  private sealAll(): void {
    this.seal([...this.objects.keys()]);
  }

  private seal(prefixes: string[]): void {
    for (const prefix of prefixes) {
      const object = this.objects.get(prefix)!;
      this.objects.delete(prefix);
      this.held -= object.size;
      this.driver.post([[this.keyOf(prefix), [object]]], object.size).catch(this.controls!.fail);
    }
    if (this.objects.size === 0) this.timer = void clearTimeout(this.timer);
    if (prefixes.length > 0) this.confirmStored();
  }

  private confirmStored(): void {
    const [oldest] = this.objects.values();
    this.confirmations.offer(oldest ? oldest.markBefore : this.newestMark).catch(this.controls!.fail);
  }

  private linesByPrefix(batch: Batch): (readonly [prefix: string, lines: Buffer])[] {
    const { prefix: template, value, zone } = this.options;
    // Copied, since the batch may be a small part of a large buffer.
    if (template.fixed !== undefined && !value) return [[template.fixed, Buffer.from(batch.bytes)]];
    const groups = new Map<string, string[]>();
    for (const event = this.event.open(batch); event.next(); ) {
      const prefix = template.render(event, zone, pathSafe);
      const line = value ? value.render(event, zone) : String(event.record);
      const setAside = (why: string) => this.driver.setAside(batch.line(event.number), why);
      if (prefix === undefined || line === undefined)
        setAside((prefix === undefined ? template : value!).explain(event, zone));
      else if (groups.get(prefix)?.push(line)) continue;
      else if (Buffer.byteLength(prefix) > MAX_PREFIX)
        setAside(`its fields make too long a key of '${template.source}'`);
      else groups.set(detached(prefix), [line]);
    }
    return [...groups].map(([prefix, lines]) => [prefix, Buffer.from(`${lines.join('\n')}\n`)]);
  }
}
