import { join, resolve } from 'node:path';
import { Alarm } from '../../base/alarm.ts';
import { isLocked } from '../../base/disk/lock.ts';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatSize, MiB } from '../../base/units.ts';
import { Batch } from '../../records/batch.ts';
import type { Emit, Ending, Sink, Source } from '../contracts.ts';
import { StateFile } from '../state-file.ts';
import { type Place, Segments } from './segments.ts';

const BUFFER_STATE = { name: 'buffer', version: 1 };
const SEGMENT = 16 * MiB;
/** A segment with this much in it is ended early once all of it is confirmed, to give its space back. */
const WORTH_FREEING = MiB;
/** How long a full queue hears confirmations that free nothing before it takes its records to be held for good. */
const HELD_MS = 10_000;
/** How long a backlog waits to hear whether the input ends, which tells the sink how long to retry. */
const FIRST_WORD_MS = 1000;
const FULL_MS = 1000;

export function checkQueue(folder: string, report: Report): void {
  new StateFile(join(folder, 'state'), BUFFER_STATE, report).check();
}

/** A queue on disk: a sink to what comes before it, and a source to what follows. */
export async function openQueue(path: string, maxSize: number, report: Report): Promise<{ sink: Sink; relay: Source }> {
  const folder = resolve(path);
  if (isLocked(join(folder, 'state.lock')))
    throw new Trouble(`${folder} is in use by another logkit. Stop that one, or give this one its own folder.`);
  const state = new StateFile<Place>(join(folder, 'state'), BUFFER_STATE, report);
  const saved = (await state.open()).data ?? { segment: 0, offset: 0 };
  await state.save(saved);
  const segments = new Segments(folder, saved, Math.min(SEGMENT, maxSize / 8), report);
  const queue = new Queue(segments, state, saved, maxSize, report);
  return { sink: queue.sink(), relay: queue.relay() };
}

class Queue {
  private place: Place;
  private heardInput = false;
  private bounded = false;
  private ending: Ending | undefined;
  private relayOver = false;
  private full = false;
  private heldSince: number | undefined;
  private openEnds = 2;
  private readonly changed = new Alarm();

  constructor(
    private readonly segments: Segments,
    private readonly state: StateFile<Place>,
    private saved: Place,
    private readonly maxSize: number,
    private readonly report: Report,
  ) {
    this.place = saved;
    report.backlog = () => segments.bytesAfter(this.saved);
  }

  sink(): Sink {
    const hear = () => {
      this.heardInput = true;
      this.changed.ring();
    };
    return {
      write: async (batch) => {
        if (!this.fits(batch)) await this.awaitRoom(batch);
        this.segments.append(batch.bytes);
        hear();
      },
      flush: () => {
        hear();
        return this.segments.sync();
      },
      bound: () => {
        this.bounded = true;
        hear();
      },
      end: (ending) => {
        this.segments.seal();
        this.ending = ending;
        hear();
      },
      close: () => this.closeEnd(),
    };
  }

  relay(): Source<Place> {
    const queue = this;
    return {
      get bounded() {
        return queue.bounded;
      },
      get stopped() {
        return queue.ending === 'stopped';
      },
      run: (emit, stop) => this.giveOut(emit, stop),
      progress: {
        seeks: false,
        unsaved: () => this.place !== this.saved,
        checkpoint: () => ({ position: this.place, behind: this.segments.hasMore(this.place) ? ['*'] : [] }),
        save: (place) => this.save(place),
      },
      close: () => this.closeEnd(),
    };
  }

  /** Once the relay is stopping, nothing will make room, and only what was on its way is still to come. */
  private fits({ bytes }: Batch): boolean {
    const { used } = this.segments;
    return used === 0 || used + bytes.length <= this.maxSize || this.relayOver;
  }

  private async awaitRoom(batch: Batch): Promise<void> {
    this.full = true;
    this.segments.seal();
    this.changed.ring();
    if (!(await this.changed.until(() => this.fits(batch), FULL_MS))) {
      const { folder } = this.segments;
      const problem = `${folder} is full at its --max-size of ${formatSize(this.maxSize)}; the input waits`;
      this.report.warnOnce(problem);
      this.report.problems.set('full', problem);
      await this.changed.until(() => this.fits(batch));
      this.report.problems.delete('full');
    }
    this.full = false;
  }

  private async giveOut(emit: Emit, stop: AbortSignal): Promise<void> {
    stop.addEventListener('abort', () => {
      this.relayOver = true;
      this.changed.ring();
    });
    await this.changed.until(() => this.heardInput || stop.aborted, FIRST_WORD_MS);
    await emit(Batch.empty);
    while (!stop.aborted && this.ending !== 'stopped') {
      if (this.ending === 'failed')
        throw new Trouble('an earlier stage of the pipeline ended without finishing. The buffer keeps what it has.');
      if (this.segments.hasMore(this.place)) {
        const { batch, place } = this.segments.read(this.place);
        this.place = place;
        await emit(batch);
      } else if (this.ending) return;
      else await this.changed.wait();
    }
  }

  private async save(place: Place): Promise<void> {
    if (place === this.saved) return this.noteStandstill();
    this.heldSince = undefined;
    await this.state.save(place);
    this.saved = place;
    this.segments.free(place);
    if (!this.segments.hasMore(place)) this.segments.seal(WORTH_FREEING);
    this.changed.ring();
  }

  /** A sink that is slow or down confirms nothing. One that keeps confirming an old mark waits for more input. */
  private noteStandstill(): void {
    const stuck = this.full && !this.segments.hasMore(this.place);
    this.heldSince = stuck ? (this.heldSince ?? performance.now()) : undefined;
    if (this.heldSince === undefined || performance.now() - this.heldSince < HELD_MS) return;
    throw new Trouble(
      `${this.segments.folder} is full, and a later command holds all its records while it waits for more. ` +
        'Raise --max-size, or put that command before the buffer.',
    );
  }

  private async closeEnd(): Promise<void> {
    if (--this.openEnds === 0) await this.segments.close().finally(() => this.state.close());
  }
}
