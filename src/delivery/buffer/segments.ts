import { closeSync, fdatasync, openSync, readdirSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { syncFolder } from '../../base/disk/durable.ts';
import { reason, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { KiB } from '../../base/units.ts';
import { Batch } from '../../records/batch.ts';
import { frameAt, headerOf } from './frame.ts';

const NAME = /^\d{12}\.seg$/;
/** Small frames are given out together, up to this size. */
const GATHER = 128 * KiB;

/** A point between two frames. */
export interface Place {
  readonly segment: number;
  readonly offset: number;
}

interface Segment {
  readonly number: number;
  size: number;
}

/** The queue's files. Each run appends to new ones only, so nothing is ever written behind a torn frame. */
export class Segments {
  /** Bytes on disk. */
  used = 0;
  private readonly list: Segment[];
  private next: number;
  private writing: { segment: Segment; fd: number } | undefined;
  private reading: { segment: Segment; fd: number } | undefined;
  private dirty = false;
  private created = false;
  /** Syncs and closes, in order, so that no descriptor is closed under a sync. */
  private settled: Promise<void> = Promise.resolve();

  constructor(
    readonly folder: string,
    saved: Place,
    private readonly segmentSize: number,
    private readonly report: Report,
  ) {
    this.list = readdirSync(folder)
      .filter((name) => NAME.test(name))
      .sort()
      .map((name) => ({ number: Number.parseInt(name, 10), size: statSync(join(folder, name)).size }));
    for (const { size } of this.list) this.used += size;
    this.next = Math.max(saved.segment, this.list.at(-1)?.number ?? 0) + 1;
    this.free(saved);
  }

  append(records: Buffer): void {
    try {
      this.writing ??= this.create();
      const header = headerOf(records);
      this.dirty = true;
      writeFileSync(this.writing.fd, header);
      writeFileSync(this.writing.fd, records);
      this.writing.segment.size += header.length + records.length;
      this.used += header.length + records.length;
    } catch (error) {
      throw this.trouble(error);
    }
    this.seal(this.segmentSize);
  }

  /** Ends the segment being written, if it has this many bytes. Only an ended one can be freed. */
  seal(least = 0): void {
    const { writing } = this;
    if (!writing || writing.segment.size < least) return;
    void this.sync();
    this.writing = undefined;
    void this.inTurn(async () => closeSync(writing.fd));
  }

  /** Resolves once all appended so far would survive a power cut. */
  sync(): Promise<void> {
    const { writing, dirty, created } = this;
    this.dirty = this.created = false;
    return this.inTurn(async () => {
      if (writing && dirty) await promisify(fdatasync)(writing.fd);
      if (created) await syncFolder(this.folder);
    });
  }

  /** Whether `read` would move on from a place. */
  hasMore({ segment, offset }: Place): boolean {
    const last = this.list.at(-1);
    if (!last || last.number < segment) return false;
    return last.number > segment || offset < last.size || last !== this.writing?.segment;
  }

  /** The bytes that lie after a place. Those of earlier segments must have been freed. */
  bytesAfter({ segment, offset }: Place): number {
    return this.used - (this.list[0]?.number === segment ? offset : 0);
  }

  /** The next records from a place that `hasMore`, and the place after them. */
  read(from: Place): { batch: Batch; place: Place } {
    const segment = this.list.find(({ number }) => number >= from.segment)!;
    const fd = this.open(segment);
    const read = (at: number, length: number) => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(fd, bytes, 0, length, at));
    };
    const start = segment.number === from.segment ? from.offset : 0;
    const batches: Batch[] = [];
    let offset = start;
    while (offset < segment.size && offset - start < GATHER) {
      const { kind, bytes, end } = frameAt(read, offset, segment.size);
      const path = this.pathOf(segment);
      if (kind === 'records') batches.push(new Batch(bytes));
      else if (kind === 'damaged') this.setAside(path, offset, bytes);
      else this.report.warn(`${path} ends in an unfinished write of ${plural(bytes.length, 'byte')}; skipped it`);
      offset = end;
    }
    const over = offset >= segment.size && segment !== this.writing?.segment;
    const place = over ? { segment: segment.number + 1, offset: 0 } : { segment: segment.number, offset };
    return { batch: Batch.concat(batches), place };
  }

  /** Deletes the segments that lie wholly before a place. */
  free(place: Place): void {
    while (this.list[0] && this.list[0].number < place.segment) {
      const segment = this.list.shift()!;
      if (this.reading?.segment === segment) this.stopReading();
      rmSync(this.pathOf(segment), { force: true });
      this.used -= segment.size;
    }
  }

  close(): Promise<void> {
    this.stopReading();
    this.seal();
    return this.settled;
  }

  private create(): { segment: Segment; fd: number } {
    const segment = { number: this.next++, size: 0 };
    const fd = openSync(this.pathOf(segment), 'wx', 0o600);
    this.list.push(segment);
    this.created = true;
    return { segment, fd };
  }

  private open(segment: Segment): number {
    if (this.reading?.segment !== segment) this.stopReading();
    this.reading ??= { segment, fd: openSync(this.pathOf(segment), 'r') };
    return this.reading.fd;
  }

  private stopReading(): void {
    if (this.reading) closeSync(this.reading.fd);
    this.reading = undefined;
  }

  private setAside(path: string, offset: number, bytes: Buffer): void {
    const copy = `${path}.${offset}.damaged`;
    writeFileSync(copy, bytes, { mode: 0o600 });
    this.report.alert(`${path} is damaged; skipped ${plural(bytes.length, 'byte')} and kept them in ${copy}`);
  }

  private pathOf({ number }: Segment): string {
    return join(this.folder, `${String(number).padStart(12, '0')}.seg`);
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.settled = this.settled.then(() => step().catch((error) => Promise.reject(this.trouble(error))));
    // A failure stays in the chain, for every later sync to report.
    this.settled.catch(() => {});
    return this.settled;
  }

  private trouble(error: unknown): Trouble {
    return new Trouble(`cannot write to ${this.folder}: ${reason(error)}. Mend that, or lower --max-size.`);
  }
}
