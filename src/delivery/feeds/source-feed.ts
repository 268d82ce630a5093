import { setImmediate as breathe } from 'node:timers/promises';
import { Alarm } from '../../base/alarm.ts';
import { OutputClosed, Trouble } from '../../base/errors.ts';
import { Latest } from '../../base/latest.ts';
import { KiB, MiB } from '../../base/units.ts';
import type { Batch } from '../../records/batch.ts';
import type { Emit, Ending, Progress, Source } from '../contracts.ts';
import { type Confirmation, listenForStages } from '../marks/confirm-socket.ts';
import { type Feed, type Flow, TICK_MS, UnmarkedInput } from './feed.ts';

/** The bytes between two marks. They come often where the source and the sink can both afford it. */
const MARK_BYTES = { usual: 4 * MiB, eager: 128 * KiB };
/** With this many marks on their way, more would not bring a confirmation sooner. */
const MAX_EAGER_MARKS = 256;
const SINK_WAIT_MS = 10_000;
/** How long a source whose output has closed waits for the sink's last confirmations. */
const LAST_WORDS_MS = 3000;
const BREATH_MS = 10;
/** Positions kept for marks not yet confirmed. Those of a source that seeks are large, but come back quickly. */
const REMEMBERED = { seeking: 1024, other: 500_000 };

const NO_SINK =
  'no sink has confirmed anything, so no position is saved. End the pipeline with a logkit sink, ' +
  'give the last logkit command --confirm, or give this one --no-confirm.';

export function sourceFeed(source: Source): Feed {
  return source.progress ? new MarkedFeed(source, source.progress) : unmarkedFeed(source);
}

/** Runs a source to its end. However fast the source and the sink are, timers and signals get their turn. */
async function runSource(source: Source, emit: Emit, stop: AbortSignal): Promise<{ ending: Ending; error?: unknown }> {
  let breathed = performance.now();
  try {
    await source.run(async (batch) => {
      await emit(batch);
      if (performance.now() - breathed < BREATH_MS) return;
      await breathe();
      breathed = performance.now();
    }, stop);
    return { ending: stop.aborted || source.stopped ? 'stopped' : 'complete' };
  } catch (error) {
    return { ending: 'failed', error };
  }
}

function unmarkedFeed(source: Source): Feed {
  let input: UnmarkedInput | undefined;
  return {
    async run(flow) {
      const into = new UnmarkedInput(flow);
      input = into;
      const { ending, error } = await runSource(source, (batch) => into.write(batch), flow.stop);
      into.close();
      flow.head.end(ending);
      await flow.outlet.drained();
      if (error) throw error;
    },
    confirm() {},
    async close(error) {
      input?.close();
      return error;
    },
  };
}

/** Writes marks between a source's batches, and saves its position as they come back. */
class MarkedFeed implements Feed {
  private link: Awaited<ReturnType<typeof listenForStages>> | undefined;
  private readonly positions = new Map<number, unknown>();
  private flow: Flow | undefined;
  private seq = 0;
  private confirmedSeq = 0;
  private eager = false;
  private bytesSinceMark = 0;
  /** A relay learns only from its own input that it is bounded. */
  private saidBounded = false;
  private sink: 'absent' | 'present' | 'finished' | 'gone' | 'closed' = 'absent';
  private ending: Ending | undefined;
  private error: unknown;
  private timers: NodeJS.Timeout[] = [];
  private readonly stop = new AbortController();
  private readonly changed = new Alarm();
  private readonly saves = new Latest<Confirmation>(async ({ seq, holds }) => {
    if (!this.positions.has(seq)) return;
    for (const older of this.positions.keys()) {
      if (older >= seq) break;
      this.positions.delete(older);
    }
    await this.progress.save(this.positions.get(seq), holds);
  });

  constructor(
    private readonly source: Source,
    private readonly progress: Progress<unknown>,
  ) {}

  get stopped(): boolean {
    return this.ending === 'stopped';
  }

  async run(flow: Flow): Promise<void> {
    this.flow = flow;
    if (flow.stop.aborted) this.stop.abort();
    flow.stop.addEventListener('abort', () => this.stop.abort());
    if (flow.forwards) await this.listen(flow);
    this.mark(flow);
    this.timers.push(setInterval(() => this.markIfDue(flow), TICK_MS));

    const { ending, error } = await runSource(this.source, (batch) => this.write(flow, batch), this.stop.signal);
    this.error ??= error;
    for (const timer of this.timers) clearTimeout(timer);
    this.ending = this.error ? 'failed' : ending;
    this.mark(flow);
    await flow.outlet.drained();

    const heard = await this.changed.until(() => this.sink !== 'absent', SINK_WAIT_MS);
    if (!heard) throw this.error ?? new Trouble(NO_SINK);
    await this.changed.until(() => this.sink !== 'present');
    await this.saves.idle().catch((failure) => {
      this.error ??= failure;
    });
    if (this.error) throw this.error;
  }

  confirm(confirmation: Confirmation): void {
    const { report, pulse, eager } = this.flow!;
    this.eager = confirmation.eager ?? eager;
    report.problems.delete(NO_SINK);
    if (pulse && confirmation.seq > this.confirmedSeq) {
      this.confirmedSeq = confirmation.seq;
      pulse.confirmedAt = Date.now();
      pulse.waitingSince = confirmation.seq < this.seq || this.bytesSinceMark > 0 ? pulse.confirmedAt : undefined;
    }
    // A stage whose input broke off makes up a last mark, which is not the one that we wait for.
    this.sink = confirmation.last && confirmation.last === this.ending ? 'finished' : 'present';
    this.saves.offer(confirmation).catch((error) => {
      this.error ??= error;
      this.stop.abort();
    });
    this.changed.ring();
  }

  async close(error: unknown): Promise<unknown> {
    for (const timer of this.timers) clearTimeout(timer);
    this.stop.abort();
    const cutOff = error instanceof OutputClosed && this.link !== undefined && this.sink !== 'absent';
    if (cutOff) await this.changed.until(() => this.sink !== 'present', LAST_WORDS_MS);
    await this.saves.idle().catch(() => {});
    await this.link?.close(!error ? 'saved' : this.sink === 'closed' || this.sink === 'gone' ? 'closed' : 'failed');
    return cutOff && this.sink !== 'closed' ? sinkGone() : error;
  }

  private async listen(flow: Flow): Promise<void> {
    this.link = await listenForStages({
      confirm: (confirmation) => this.confirm(confirmation),
      stop: () => this.stop.abort(),
      vitals: (vitals) => flow.report.hear(vitals),
      sinkGone: (quietly) => {
        if (this.sink === 'finished') return;
        this.sink = quietly ? 'closed' : 'gone';
        flow.fail(quietly ? new OutputClosed() : sinkGone());
        this.changed.ring();
      },
    });
    const complain = () => {
      flow.report.warn(NO_SINK);
      flow.report.problems.set(NO_SINK, NO_SINK);
    };
    this.timers.push(setTimeout(() => this.sink === 'absent' && complain(), SINK_WAIT_MS));
  }

  private write(flow: Flow, batch: Batch): Promise<void> {
    if (flow.report.verbose) flow.report.count('in', batch.count);
    if (flow.pulse && !batch.isEmpty) {
      flow.pulse.read += batch.count;
      flow.pulse.waitingSince ??= Date.now();
    }
    try {
      if (!batch.isEmpty) flow.head.write(batch);
    } catch (error) {
      // The batch is counted in the source's position and was not passed on, so no mark may follow it.
      flow.fail(error);
      return new Promise(() => {});
    }
    this.bytesSinceMark += batch.bytes.length + 1;
    // Until a sink has answered, it is taken to be eager.
    const wanted = (this.eager || this.sink === 'absent') && this.positions.size < MAX_EAGER_MARKS;
    const step = wanted && this.progress.isCheap?.() ? MARK_BYTES.eager : MARK_BYTES.usual;
    const due = this.progress.awaited || this.bytesSinceMark >= step;
    if (due || (this.source.bounded && !this.saidBounded)) this.mark(flow);
    return flow.outlet.ready();
  }

  /** Marks also go on until a sink answers: writing is the only way to learn that the next stage has died. */
  private markIfDue(flow: Flow): void {
    try {
      if (!flow.outlet.blocked && (this.sink === 'absent' || this.progress.unsaved())) this.mark(flow);
    } catch (error) {
      flow.fail(error);
    }
  }

  private mark(flow: Flow): void {
    const { seeks } = this.progress;
    const { position, behind } = this.progress.checkpoint();
    if (this.bytesSinceMark > 0) this.seq++;
    this.bytesSinceMark = 0;
    this.saidBounded = this.source.bounded ?? false;
    this.positions.set(this.seq, position);
    if (this.positions.size > (seeks ? REMEMBERED.seeking : REMEMBERED.other))
      this.positions.delete(this.positions.keys().next().value!);
    flow.head.mark({
      socket: this.link?.socket ?? '',
      token: this.link?.token ?? '',
      seq: this.seq,
      clock: Math.round(performance.now()),
      seeks,
      bounded: this.saidBounded,
      behind,
      holds: [],
      last: this.ending,
      silences: this.ending && this.progress.silences?.(),
    });
  }
}

function sinkGone(): Trouble {
  return new Trouble('a later stage of the pipeline has gone. The next run resumes from the last confirmed record.');
}
