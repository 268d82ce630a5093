import { availableParallelism } from 'node:os';
import { setImmediate as breathe } from 'node:timers/promises';
import { Alarm } from '../../base/alarm.ts';
import { reason, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import type { Emit, Source } from '../../delivery/contracts.ts';
import { machineFor } from '../../records/kernels/machine.ts';
import { totalSize } from '../file-arguments.ts';
import { ReadProgress } from '../progress.ts';
import { failIfAny, type InputOptions, Unreadable } from '../read-file.ts';
import { BlockQueue } from './block-queue.ts';
import { BlockReader, type Outcome, type Reading } from './block-reader.ts';
import { type Block, cutIntoBlocks } from './blocks.ts';
import { startThread } from './helper-thread.ts';
import type { Job } from './job.ts';

export interface ThreadOptions extends InputOptions {
  /** The most to use, this one included. */
  threads?: number | undefined;
}

export const USUAL_THREADS = 12;
/** A thread takes about as long to start and warm up as this many blocks take to read. */
const BLOCKS_A_THREAD = 16;
/** How many blocks a thread may be ahead of the one that is due. */
const AHEAD = 3;

/**
 * Does a job on files with several threads, and passes on its records in the order of the input. Undefined if the
 * files are small, or the options are of a kind that only one thread can follow.
 */
export function threadedSource<Plan, Findings>(
  paths: readonly string[],
  options: ThreadOptions,
  job: Job<Plan, Findings>,
): Source | undefined {
  const { report, threads: most = Math.min(USUAL_THREADS, availableParallelism()) } = options;
  const { zone, own, year, zoneOf, range, raw, events, lists, csv, separator, timeFormat, locale, format, field } =
    options;
  const threads = Math.min(most, Math.floor(totalSize(paths) / job.blockSize / BLOCKS_A_THREAD));
  // Where the kernels have no room to start, a thread has none either.
  if (threads < 2 || (own && !own.recipe) || year !== undefined || zoneOf || range || report.verbose || !machineFor(0))
    return undefined;
  const reading = {
    zone: zone?.name ?? 'local',
    recipe: own?.recipe,
    raw,
    events,
    lists,
    csv,
    separator,
    timeFormat,
    locale,
    format,
    field,
  };
  return {
    bounded: true,
    async run(emit, stop) {
      const { blocks, inputs } = cutIntoBlocks(paths, job.blockSize, options);
      try {
        await new ThreadedRead(blocks, reading, job, report, emit).run(threads, stop);
      } finally {
        for (const input of inputs) input.close();
      }
    },
  };
}

/** This thread reads blocks too, whenever the one that is due is with another. */
class ThreadedRead<Plan, Findings> {
  private readonly queue = new BlockQueue();
  private readonly arrived = new Alarm();
  /** What has become of the blocks that wait for their turn. One that needs the blocks before it has no outcome. */
  private readonly done = new Map<number, Outcome<Findings> | undefined>();
  private readonly failures: Unreadable[] = [];
  private trouble: Trouble | undefined;

  constructor(
    private readonly blocks: Block[],
    private readonly reading: Reading,
    private readonly job: Job<Plan, Findings>,
    private readonly report: Report,
    private readonly emit: Emit,
  ) {}

  async run(threads: number, stop: AbortSignal): Promise<void> {
    const { blocks, job, queue, done } = this;
    const helpers = Math.min(threads - 1, blocks.filter(({ streamed }) => !streamed).length);
    const workers = Array.from({ length: helpers }, () => this.startHelper());
    const reader = new BlockReader(job.kind, job.plan, this.reading);
    const progress = ReadProgress.of([...new Set(blocks.map(({ path }) => path))]);
    try {
      for (let due = 0; due < blocks.length && !stop.aborted; ) {
        if (this.trouble) throw this.trouble;
        queue.allow(Math.min(blocks.length, due + AHEAD * threads));
        if (done.has(due)) {
          const block = blocks[due]!;
          const outcome = reader.needsOrder ? undefined : done.get(due);
          done.delete(due++);
          for await (const step of outcome ? [outcome] : reader.inOrder(block)) {
            await this.pass(step);
            if (stop.aborted) break;
          }
          if (block.part?.isLast) reader.endFile();
          progress?.reached(block.path, block.part?.end ?? totalSize([block.path]));
          continue;
        }
        const number = queue.claim();
        if (number === undefined) await this.arrived.wait();
        else done.set(number, await reader.apart(blocks[number]!));
        await breathe();
      }
    } finally {
      progress?.erase();
      for (const worker of workers) void worker.terminate();
    }
    job.finish?.();
    failIfAny(this.failures, this.report);
  }

  private startHelper() {
    const { job, reading, blocks, queue } = this;
    const assignment = { kind: job.kind.name, plan: job.plan, reading, blocks, cells: queue.cells };
    const worker = startThread<Findings>(assignment, (number, outcome) => {
      this.report.count('blocks read by other threads');
      this.done.set(number, outcome);
      this.arrived.ring();
    });
    return worker.on('error', (error) => {
      this.trouble ??= new Trouble(`a thread failed: ${reason(error)}. Try --threads 1.`);
      this.arrived.ring();
    });
  }

  private async pass({ batches, findings, warnings, status, failure }: Outcome<Findings>): Promise<void> {
    for (const [key, message] of warnings) this.report.warnOnce(key, message);
    if (status !== 0) this.report.status = 1;
    if (failure) this.failures.push(new Unreadable(failure));
    this.job.absorb(findings);
    for (const batch of batches) await this.emit(batch);
  }
}
