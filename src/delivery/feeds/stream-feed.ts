import { setTimeout as sleep } from 'node:timers/promises';
import { OutputClosed, reason, Trouble } from '../../base/errors.ts';
import { Batch } from '../../records/batch.ts';
import { wrapLine } from '../../records/kernels/wrap-lines.ts';
import { LineReader, type Run } from '../../records/line-reader.ts';
import { LogRecord } from '../../records/record.ts';
import type { Decoding } from '../contracts.ts';
import { gistOf, HEALTH_MS } from '../health/keeper.ts';
import { LinkToSource } from '../marks/confirm-socket.ts';
import { decodeMark, MARK_PREFIX, type Mark, recordsStartingWith } from '../marks/mark.ts';
import { type Feed, type Flow, UnmarkedInput } from './feed.ts';
import type { ByteStream } from './pipe-reader.ts';

/** After a signal, how long a stream without marks gets to reach its end. */
const STOP_WAIT_MS = 1500;
/** How long a stage that has had the last mark gets to finish, once the source has died. */
const ORPHAN_WAIT_MS = 5000;

/** How long a pipe is silent before the event that is open is taken to be whole. */
const SILENCE_MS = 400;
const LAST_LOOK_MS = 20;

const SOURCE_GONE =
  'an earlier stage of the pipeline ended without finishing. The next run resumes from the last confirmed record.';
const NO_STATE = 'the source has no --state, so a restart will send everything again';

export interface StreamOptions {
  /** Takes every line but marks as text. */
  raw?: boolean | undefined;
  decoding?: Decoding | undefined;
  /** True if the stream comes from a running program, and not from a file. */
  piped: boolean;
  terminal?: boolean;
}

/** Reads records, and the marks between them, from a stream such as standard input. */
export class StreamFeed implements Feed {
  private link: LinkToSource | undefined;
  private flow: Flow | undefined;
  private toldVitals = '';
  private newestMark: Mark | undefined;
  private hasRecords = false;
  /** Why the stream could not be read to its end. What came before is still passed on. */
  private failure: Trouble | undefined;
  private unmarked: UnmarkedInput | undefined;
  private silence: NodeJS.Timeout | undefined;
  private timers: NodeJS.Timeout[] = [];

  constructor(
    private readonly stream: ByteStream,
    private readonly options: StreamOptions,
  ) {}

  async run(flow: Flow): Promise<void> {
    const reader = new LineReader({ name: 'standard input', report: flow.report });
    const unmarked = new UnmarkedInput(flow);
    this.unmarked = unmarked;
    this.flow = flow;
    flow.stop.addEventListener('abort', () => this.stop());

    for await (const chunk of this.chunks(flow)) {
      this.hear();
      await this.take(reader.push(chunk), flow, unmarked);
      this.awaitSilence(flow, unmarked);
      // A wrapping shell can keep the pipe open, so the last mark of a live source is the end.
      if (this.link && this.newestMark?.last) break;
    }

    this.hear();
    const mark = this.newestMark;
    if (!mark) {
      await this.take(reader.end(), flow, unmarked);
      await unmarked.write(this.options.decoding?.end() ?? Batch.empty);
      unmarked.close();
      flow.head.end(this.failure ? 'failed' : flow.stop.aborted ? 'stopped' : 'complete');
      await flow.outlet.drained();
      if (this.failure) throw this.failure;
      return;
    }
    // What came after the newest mark will be read again, and an unterminated line may have been cut short.
    if (!mark.last) flow.head.mark({ ...mark, last: 'failed', seq: 0, holds: [] });
    else if (!this.link) flow.head.mark(mark);
    await flow.outlet.drained();
    if ((mark.last ?? 'failed') === 'failed') throw this.failure ?? new Trouble(SOURCE_GONE);
    if (this.link && !flow.forwards && (await this.link.lastWord()) !== 'saved')
      throw new Trouble('the source could not save its position');
  }

  confirm({ seq, holds, last }: Mark): void {
    if (last) void this.tellVitals();
    void this.link?.send({ confirm: { seq, holds, last, eager: this.flow!.eager } });
  }

  async close(error: unknown): Promise<unknown> {
    this.hear();
    for (const timer of this.timers) clearTimeout(timer);
    this.unmarked?.close();
    this.stream.destroy();
    if (error instanceof OutputClosed) await this.link?.send('closed');
    else if (error && this.newestMark?.last !== 'failed' && reason(error) !== SOURCE_GONE) {
      this.flow?.report.problems.set('failure', reason(error));
      await this.tellVitals();
    }
    this.link?.close();
    return error;
  }

  /** The source keeps the health of the whole pipeline, so each stage tells it what has changed. */
  private tellVitals(): Promise<void> | undefined {
    const vitals = this.flow!.report.vitals();
    const gist = gistOf(vitals);
    if (gist === this.toldVitals) return undefined;
    this.toldVitals = gist;
    return this.link?.send({ vitals });
  }

  private async *chunks(flow: Flow): AsyncIterable<Buffer> {
    try {
      yield* this.options.decoding?.unpack(this.stream) ?? this.stream;
    } catch (error) {
      if (!flow.stop.aborted) this.failure = new Trouble(`cannot read standard input: ${reason(error)}`);
    }
  }

  private hear(): void {
    clearTimeout(this.silence);
    this.silence = undefined;
  }

  private awaitSilence(flow: Flow, unmarked: UnmarkedInput): void {
    const { decoding, piped } = this.options;
    if (!piped || !decoding?.holds) return;
    // On a busy machine the time can be up while more input waits unread, so that gets its turn first.
    const silence = setTimeout(async () => {
      await sleep(LAST_LOOK_MS);
      try {
        if (this.silence === silence) await unmarked.write(decoding.pause());
      } catch (error) {
        flow.fail(error);
      }
    }, SILENCE_MS);
    this.silence = silence;
  }

  private stop(): void {
    void this.link?.send('stop');
    const cutOff = () => this.link || this.stream.destroy();
    this.timers.push(setTimeout(cutOff, this.options.terminal ? 0 : STOP_WAIT_MS));
  }

  private async take(runs: Run[], flow: Flow, unmarked: UnmarkedInput): Promise<void> {
    const { raw, decoding } = this.options;
    let records: Run[] = [];
    const write = async () => {
      const batches = decoding?.push(records) ?? records.map(({ batch }) => batch);
      // Text and records that alternate make many small runs; the two halves of a chunk are not worth copying.
      for (const batch of batches.length > 2 ? [Batch.concat(batches)] : batches) await unmarked.write(batch);
      records = [];
    };
    for (const run of runs) {
      for (const piece of run.text ? [run.batch] : splitAtMarks(run.batch)) {
        if (piece instanceof Batch) {
          if (!this.hasRecords) this.noteFirst(piece, flow);
          records.push(raw && !run.text ? { batch: asText(piece), text: true } : { batch: piece, text: run.text });
          continue;
        }
        const mark = await this.recognise(piece, flow);
        if (!mark) {
          records.push({ batch: Batch.of([wrapLine(piece)]), text: true });
          continue;
        }
        await write();
        if (decoding?.holds) await unmarked.write(decoding.end());
        unmarked.close();
        this.newestMark = mark;
        // With no source to vouch for it, a last mark counts only if nothing follows.
        if (this.link || !mark.last) flow.head.mark(mark);
        if (this.link && mark.last) return void this.tellVitals();
      }
    }
    await write();
    await flow.outlet.ready();
  }

  private noteFirst(batch: Batch, flow: Flow): void {
    this.hasRecords = true;
    if (!flow.remote || this.newestMark || !this.options.piped) return;
    const record = new LogRecord(batch, 0);
    if (record.find('@id') >= 0 && record.find('@dead') < 0) flow.report.warn(NO_STATE);
  }

  /** A line is a mark if a live source vouches for it, or if the stream began with that source's marks. */
  private async recognise(line: string, flow: Flow): Promise<Mark | undefined> {
    const mark = decodeMark(line);
    if (!mark || this.newestMark) return mark?.token === this.newestMark?.token ? mark : undefined;
    this.link = await LinkToSource.open(mark);
    if (!this.link) {
      if (this.hasRecords) return undefined;
      if (!flow.forwards)
        flow.report.warn('the source of these records has gone or is on another host, so nothing is confirmed to it');
      return mark;
    }
    if (flow.stop.aborted) void this.link.send('stop');
    // A stage that has passed the last mark on is silent, since the source may have closed by then.
    const isOver = () => flow.forwards && this.newestMark?.last;
    this.timers.push(setInterval(() => isOver() || this.tellVitals(), HEALTH_MS).unref());
    // Nothing can be confirmed to a source that has gone, so whatever is delivered now would be repeated.
    void this.link.lastWord().then((word) => {
      if (word === 'saved') return;
      const error = word === 'closed' && flow.forwards ? new OutputClosed() : new Trouble(SOURCE_GONE);
      this.timers.push(setTimeout(() => flow.fail(error), this.newestMark?.last ? ORPHAN_WAIT_MS : 0).unref());
    });
    return mark;
  }
}

/** The batches between the lines that look like marks, and those lines. */
function splitAtMarks(batch: Batch): (Batch | string)[] {
  const marks = recordsStartingWith(batch, MARK_PREFIX);
  if (marks.length === 0) return [batch];
  const pieces: (Batch | string)[] = [];
  let start = 0;
  for (const record of marks) {
    pieces.push(batch.slice(start, record), batch.line(record).toString());
    start = record + 1;
  }
  pieces.push(batch.slice(start, batch.count));
  return pieces.filter((piece) => typeof piece === 'string' || !piece.isEmpty);
}

function asText(batch: Batch): Batch {
  return Batch.of(Array.from(batch.ends, (_, record) => wrapLine(batch.line(record).toString())));
}
