import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import { formatSize, KiB, MiB } from '../../base/units.ts';
import type { End, Hold, Stage, Tick } from '../../delivery/contracts.ts';
import type { Batch } from '../../records/batch.ts';
import { FLAGS, VALUE_END, VALUE_ESCAPED, VALUE_START } from '../../records/kernels/json-scanner.ts';
import { CONTINUED } from '../../records/line-reader.ts';
import { LogRecord } from '../../records/record.ts';
import { BatchWriter } from '../../records/writer.ts';
import { LineMatcher, MATCH, STUCK } from './matcher.ts';
import { CLOSES, JOINS, type Judge, type Rule } from './rules.ts';
import { type OpenGroup, type Stream, Streams, widenKin } from './streams.ts';

export interface MergeLimits {
  timeout: number;
  maxLines: number;
  maxBytes: number;
}

export const DEFAULT_LIMITS: MergeLimits = { timeout: 2000, maxLines: 3000, maxBytes: 512 * KiB };

/** Bytes in all open events together. Past this they are all passed on, and their rest follows as `@continued`. */
const MAX_HELD = 64 * MiB;
/** A restart repeats an event cut at a cap from its very first line, unless it has more pieces than this. */
const MAX_REPEATED_PIECES = 16;

const LINE_BREAK = Buffer.from('\\n');

/** An open event. It refers to the current batch where it can, and copies only what outlives the batch. */
class OpenEvent implements OpenGroup {
  id: string | undefined = undefined;
  size = 1;
  seenSize = 0;
  seenAt = 0;
  /** From earlier batches: the record up to the end of its message so far, and what follows the message. */
  head: Buffer[] | undefined = undefined;
  tail: Buffer | undefined = undefined;
  /** Starts and ends, in the current batch, of the messages that joined. */
  joined: number[] | undefined = undefined;
  piece = 0;
  flags = '';

  /** `first` is the number of its first record in the current batch, or -1 once that is copied. */
  constructor(
    public first: number,
    readonly messageEnd: number,
    public bytes: number,
  ) {}
}

type MergeStream = Stream<OpenEvent> & { judge: Judge; cut: OpenEvent | undefined; touched: boolean };

/** Joins the messages of consecutive records into events. An event has the other fields of its first record. */
export class MergeStage implements Stage {
  readonly relayWarning =
    'the source cannot go back to the start of an event, so a restart may split one. Merge before the queue or topic.';

  private readonly streams: Streams<OpenEvent, Pick<MergeStream, 'judge' | 'cut' | 'touched'>>;
  private readonly writer = new BatchWriter();
  private record: LogRecord | undefined;
  private held = 0;
  /** All keys that its output can have, while every batch so far has told its own. */
  private keys: Set<string> | undefined = new Set(['@continued', '@stuck']);
  private readonly matcher: LineMatcher | undefined;

  constructor(
    rule: Rule,
    private readonly limits: MergeLimits,
    private readonly report: Report,
  ) {
    this.streams = new Streams(() => ({ judge: rule.judge(), cut: undefined, touched: false }));
    this.matcher = rule.pattern && new LineMatcher(rule.pattern, report);
  }

  push(batch: Batch): Batch {
    if (batch.isEmpty) return batch;
    const record = new LogRecord(batch);
    const view = new DataView(batch.bytes.buffer, batch.bytes.byteOffset, batch.bytes.length);
    const messages = messageSlots(batch);
    const matches = this.matcher?.match(batch, messages);
    const touched: MergeStream[] = [];
    const { keys } = batch.hints ?? {};
    this.keys = keys && this.keys && new Set([...this.keys, ...keys]);
    this.record = record;
    this.writer.open(batch);

    while (record.next()) {
      const slot = messages[record.number]!;
      if (slot < 0) {
        this.writer.keep(record);
        this.writer.ended();
        continue;
      }
      const stream = this.streams.of(record, view, slot);
      if (!stream.touched) touched.push(stream);
      stream.touched = true;
      const match = matches?.[record.number];
      if (match === STUCK) this.begin(stream, slot).flags = ',"@stuck":true';
      else if (record.fieldCount !== 3 && record.find('@continued') >= 0) this.begin(stream, slot);
      else this.place(stream, slot, stream.judge(matches ? '' : record.textAt(slot)!, match === MATCH));
    }

    for (const stream of touched) this.copyOut(stream);
    if (this.held > MAX_HELD) {
      this.report.warnOnce(
        `open events hold over ${formatSize(MAX_HELD)}; passing them on, and their rest as @continued`,
      );
      for (const stream of this.streams.opened()) this.cut(stream);
    }
    this.record = undefined;
    return this.writer.take({ keys: this.keys });
  }

  tick(tick: Tick): Batch {
    return this.closeAll(this.streams.idle(tick, this.limits.timeout));
  }

  end(end: End): Batch {
    this.matcher?.finish();
    return this.closeAll(this.streams.final(end));
  }

  holds(): Hold[] {
    return this.streams.holds();
  }

  private place(stream: MergeStream, slot: number, verdict: number): void {
    const { open } = stream;
    if ((verdict & JOINS) === 0) {
      this.begin(stream, slot);
    } else if (
      open &&
      open.size < this.limits.maxLines &&
      open.bytes + 1 + this.textBytes(slot) <= this.limits.maxBytes
    ) {
      const { slots } = this.record!;
      open.joined ??= [];
      open.joined.push(slots[slot + VALUE_START]! + 1, slots[slot + VALUE_END]! - 1);
      open.size++;
      open.bytes += 1 + this.textBytes(slot);
      widenKin(stream);
    } else {
      if (open) {
        this.report.warnOnce(
          'an event passed --max-lines or --max-bytes; its rest goes on in records marked @continued',
        );
        this.cut(stream);
      }
      const { cut } = stream;
      const rest = this.begin(stream, slot);
      if (cut)
        Object.assign(rest, {
          flags: CONTINUED,
          piece: cut.piece + 1,
          id: cut.piece < MAX_REPEATED_PIECES ? cut.id : undefined,
        });
    }
    if ((verdict & CLOSES) !== 0) this.finish(stream);
  }

  private begin(stream: MergeStream, slot: number): OpenEvent {
    const record = this.record!;
    this.finish(stream);
    stream.cut = undefined;
    stream.open = new OpenEvent(record.number, record.slots[slot + VALUE_END]! - 1, this.textBytes(slot));
    if (stream.kin.length > 1) for (const each of stream.kin) this.identify(each.open);
    return stream.open;
  }

  /** The size of a message as text, which is less than its size in JSON if it has escapes. */
  private textBytes(slot: number): number {
    const { slots, batch } = this.record!;
    const end = slots[slot + VALUE_END]! - 1;
    let at = slots[slot + VALUE_START]! + 1;
    let size = end - at;
    if ((slots[slot + FLAGS]! & VALUE_ESCAPED) === 0) return size;
    for (const { bytes } = batch; at < end; at++) if (bytes[at] === 0x5c) size -= bytes[++at] === 0x75 ? 3 : 1;
    return size;
  }

  private identify(event: OpenEvent | undefined): void {
    if (!event || event.id !== undefined || event.first < 0) return;
    const id = new LogRecord(this.record!.batch, event.first).text('@id');
    event.id = id && detached(id);
  }

  /** Copies what a stream's open event needs out of the batch, which is about to go. */
  private copyOut(stream: MergeStream): void {
    const { open } = stream;
    stream.touched = false;
    if (!open) return;
    const { batch } = this.record!;
    const parts = [];
    this.identify(open);
    if (open.first >= 0) {
      parts.push(batch.bytes.subarray(batch.start(open.first), open.messageEnd));
      open.tail = Buffer.from(batch.bytes.subarray(open.messageEnd, batch.ends[open.first]! - 2));
    }
    const joined = open.joined ?? [];
    for (let at = 0; at < joined.length; at += 2)
      parts.push(LINE_BREAK, batch.bytes.subarray(joined[at], joined[at + 1]));
    const copy = Buffer.concat(parts);
    open.head ??= [];
    open.head.push(copy);
    open.first = -1;
    open.joined = undefined;
    this.held += copy.length;
  }

  private cut(stream: MergeStream): void {
    const { open } = stream;
    this.identify(open);
    this.finish(stream);
    stream.cut = open;
  }

  private closeAll(streams: MergeStream[]): Batch {
    this.writer.open();
    for (const stream of streams) this.finish(stream);
    return this.writer.take();
  }

  private finish(stream: MergeStream): void {
    const { open } = stream;
    if (!open) return;
    const { writer } = this;
    const { first, messageEnd, joined, flags } = open;
    const end = first >= 0 ? this.record!.batch.ends[first]! : 0;
    stream.open = undefined;
    if (first >= 0) writer.copy(this.record!.batch.start(first), messageEnd);
    else {
      for (const part of open.head!) {
        writer.bytes(part);
        this.held -= part.length;
      }
      open.head = undefined;
    }
    for (let at = 0; joined !== undefined && at < joined.length; at += 2) {
      writer.bytes(LINE_BREAK);
      writer.copy(joined[at]!, joined[at + 1]!);
    }
    if (first >= 0) writer.copy(messageEnd, flags === '' ? end : end - 2);
    else writer.bytes(open.tail!);
    if (first < 0 || flags !== '') writer.text(`${flags}}\n`);
    writer.ended();
    if (open.size > 1) this.report.count('merged', open.size - 1);
  }
}

/** For each record, the slot of its message, or -1 if it has none that is text. */
function messageSlots(batch: Batch): Int32Array {
  const record = new LogRecord(batch);
  const slots = new Int32Array(batch.count);
  while (record.next()) {
    const slot = record.find('message');
    slots[record.number] = slot >= 0 && record.isStringAt(slot) ? slot : -1;
  }
  return slots;
}
