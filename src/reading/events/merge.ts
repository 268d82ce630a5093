import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import { formatSize, KiB, MiB } from '../../base/units.ts';
import type { End, Hold, Stage, Tick } from '../../delivery/contracts.ts';
import type { Batch } from '../../records/batch.ts';
import { FLAGS, VALUE_END, VALUE_ESCAPED, VALUE_START } from '../../records/kernels/json-scanner.ts';
import { sameOrigins } from '../../records/kernels/origins.ts';
import { CONTINUED } from '../../records/line-reader.ts';
import { LogRecord } from '../../records/record.ts';
import { BatchWriter } from '../../records/writer.ts';
import { LineMatcher, MATCH, STUCK } from './matcher.ts';
import { CLOSES, JOINS, type Judge, type Rule, STARTS } from './rules.ts';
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
    public messageEnd: number,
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
  /** Where the writer has `LINE_BREAK`. */
  private lineBreak = 0;
  /** The stream of the last record that had a message, and whether that was a bare line of text. */
  private latest: MergeStream | undefined;
  private latestIsText = false;
  private held = 0;
  private merged = 0;
  /** All keys that its output can have, while every batch so far has told its own. */
  private keys: Set<string> | undefined = new Set(['@continued', '@stuck']);
  private readonly matcher: LineMatcher | undefined;

  constructor(
    private readonly rule: Rule,
    private readonly limits: MergeLimits,
    private readonly report: Report,
  ) {
    this.streams = new Streams(() => ({ judge: rule.judge(), cut: undefined, touched: false }));
    this.matcher = rule.pattern && new LineMatcher(rule.pattern, report);
  }

  push(batch: Batch): Batch {
    if (batch.isEmpty) return batch;
    const record = new LogRecord(batch);
    const same = sameOrigins(batch);
    const messages = messageSlots(batch, same);
    const matches = this.matcher?.match(batch, messages);
    const touched: MergeStream[] = [];
    const { keys } = batch.hints ?? {};
    if (!keys) this.keys = undefined;
    else if (this.keys && ![...keys].every((key) => this.keys!.has(key))) this.keys = new Set([...this.keys, ...keys]);
    this.record = record;
    this.lineBreak = this.writer.open(batch).lay(LINE_BREAK);

    let stream: MergeStream | undefined;
    let continued = false;
    for (let number = 0; number < messages.length; number++) {
      const slot = messages[number]!;
      record.number = number;
      if (slot < 0 || same[number] === 0) {
        stream = this.turnTo(record, slot >= 0);
        continued = record.find('@continued') >= 0;
        if (stream?.touched === false) touched.push(Object.assign(stream, { touched: true }));
      }
      const match = matches?.[number];
      if (!stream) {
        this.writer.keep(record);
        this.writer.ended();
      } else if (match === STUCK) this.begin(stream, slot).flags = ',"@stuck":true';
      else if (continued) this.begin(stream, slot);
      else {
        const verdict = stream.judge(matches ? '' : record.textAt(slot)!, match === MATCH);
        if (verdict !== STARTS || !this.replaceLoneLine(stream, slot)) this.place(stream, slot, verdict);
        else if (this.rule.matchStarts) number = this.passLoneLines(stream.open!, same, matches!, messages);
      }
    }

    for (const stream of touched) this.copyOut(stream);
    if (this.held > MAX_HELD) {
      this.report.warnOnce(
        `open events hold over ${formatSize(MAX_HELD)}; passing them on, and their rest as @continued`,
      );
      for (const stream of this.streams.opened()) this.cut(stream);
    }
    this.record = undefined;
    return this.take(this.keys);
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

  /**
   * The stream of a record that has a message. The JSON lines among the text of an input have no `@id`, so they
   * are in no stream with it; but each of the two ends the event of the other, which keeps them in order.
   */
  private turnTo(record: LogRecord, hasMessage: boolean): MergeStream | undefined {
    const { latest } = this;
    const stream = hasMessage ? this.streams.streamOf(record) : undefined;
    const located = record.find('@id') >= 0;
    const isText = hasMessage && record.fieldCount === (located ? 3 : 1);
    if (latest && latest !== stream && (this.latestIsText ? !located : isText && latest.name === undefined))
      this.finish(latest);
    if (stream) [this.latest, this.latestIsText] = [stream, isText];
    return stream;
  }

  /** The short way of `begin`, for the usual event of one line, which nobody has seen held. False if it is not that. */
  private replaceLoneLine({ open, kin }: MergeStream, slot: number): boolean {
    if (!open || open.first < 0 || open.size > 1 || open.flags !== '' || kin.length > 1) return false;
    const { batch, slots, number } = this.record!;
    this.writer.copy(batch.start(open.first), batch.ends[open.first]!);
    this.writer.ended();
    open.first = number;
    open.messageEnd = slots[slot + VALUE_END]! - 1;
    open.bytes = this.textBytes(slot);
    return true;
  }

  /** Goes on from `replaceLoneLine` through all the matching lines that follow, and gives the number of the last. */
  private passLoneLines(open: OpenEvent, same: Uint8Array, matches: Uint8Array, messages: Int32Array): number {
    const { batch, slots } = this.record!;
    let last = open.first;
    while (last + 1 < same.length && same[last + 1] === 1 && matches[last + 1] === MATCH) last++;
    if (last === open.first) return last;
    this.writer.keepAll(batch, open.first, last);
    open.first = last;
    open.messageEnd = slots[messages[last]! + VALUE_END]! - 1;
    open.bytes = this.textBytes(messages[last]!);
    return last;
  }

  private place(stream: MergeStream, slot: number, verdict: number): void {
    const { open } = stream;
    const bytes = open && (verdict & JOINS) !== 0 ? open.bytes + 1 + this.textBytes(slot) : 0;
    if ((verdict & JOINS) === 0) {
      this.begin(stream, slot);
    } else if (open && open.size < this.limits.maxLines && bytes <= this.limits.maxBytes) {
      const { slots } = this.record!;
      open.joined ??= [];
      open.joined.push(slots[slot + VALUE_START]! + 1, slots[slot + VALUE_END]! - 1);
      open.size++;
      open.bytes = bytes;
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
    return this.take();
  }

  private take(keys?: Set<string>): Batch {
    this.report.count('merged', this.merged);
    this.merged = 0;
    return this.writer.take({ keys });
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
      writer.copy(this.lineBreak, this.lineBreak + LINE_BREAK.length);
      writer.copy(joined[at]!, joined[at + 1]!);
    }
    if (first >= 0) writer.copy(messageEnd, flags === '' ? end : end - 2);
    else writer.bytes(open.tail!);
    if (first < 0 || flags !== '') writer.text(`${flags}}\n`);
    writer.ended();
    this.merged += open.size - 1;
  }
}

/** For each record, the slot of its message, or -1 if it has none that is text. */
function messageSlots(batch: Batch, sameOrigin: Uint8Array): Int32Array {
  const record = new LogRecord(batch);
  const { first } = batch.index;
  const slots = new Int32Array(batch.count);
  for (let number = 0; number < slots.length; number++) {
    if (sameOrigin[number] === 1 && slots[number - 1] === first[number - 1]) slots[number] = first[number]!;
    else {
      record.number = number;
      const slot = record.find('message');
      slots[number] = slot >= 0 && record.isStringAt(slot) ? slot : -1;
    }
  }
  return slots;
}
