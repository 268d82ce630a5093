import { statSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { Alarm } from '../../base/alarm.ts';
import { reason, Trouble } from '../../base/errors.ts';
import { packagePath } from '../../base/paths.ts';
import type { Report } from '../../base/report.ts';
import { MiB } from '../../base/units.ts';
import type { Emit, Source } from '../../delivery/contracts.ts';
import type { Sightings } from '../../language/field-watch.ts';
import { fieldsOf } from '../../language/filter/syntax.ts';
import { Batch } from '../../records/batch.ts';
import { ReadProgress } from '../progress.ts';
import { BlockQueue } from './block-queue.ts';
import { type Block, BlockReader, blocksOf, type Question } from './blocks.ts';

export interface Assignment {
  question: Question;
  blocks: Block[];
  cells: BlockQueue['cells'];
}

export interface Outcome {
  number: number;
  bytes?: Uint8Array;
  failure?: string;
  warnings: string[];
  status: number;
  sightings: Sightings | undefined;
}

export interface ThreadOptions {
  /** The most to use, this one included. */
  threads: number;
  report: Report;
  blockSize?: number;
}

const BLOCK_SIZE = 4 * MiB;
/** A thread takes about as long to start and warm up as this many blocks take to read. */
const BLOCKS_A_THREAD = 16;
/** How many blocks a thread may be ahead of the one that is due. */
const AHEAD = 2;
/** Fields that would be read otherwise from an event that is cut down to them. */
const NEEDS_ITS_RECORD = /^(?:time|message|msg|_.*)$/;

/**
 * The events of large files that match a question's filter, in order, with no more of each than it needs. Undefined
 * if the files are small, or they or the question need reading from start to end.
 */
export async function threadedSource(
  paths: readonly string[],
  question: Question,
  { threads, report, blockSize = BLOCK_SIZE }: ThreadOptions,
): Promise<Source | undefined> {
  const { expression, fields } = question;
  if (fields.some((field) => NEEDS_ITS_RECORD.test(field))) return undefined;
  if (expression && fieldsOf(expression).some((field) => /^_*time$/.test(field))) return undefined;
  const blocks: Block[] = [];
  try {
    const files = paths.map((path) => statSync(path));
    const size = files.reduce((sum, file) => sum + file.size, 0);
    threads = Math.min(threads, Math.floor(size / blockSize / BLOCKS_A_THREAD));
    if (threads < 2 || !files.every((file) => file.isFile())) return undefined;
    for (const path of paths) {
      const more = await blocksOf(path, blockSize, { ...question, report });
      if (!more) return undefined;
      for (const block of more) blocks.push(block);
    }
  } catch {
    // The plain way of reading says which file is at fault, and answers from the rest.
    return undefined;
  }
  return { bounded: true, run: (emit, stop) => readBlocks(blocks, question, { threads, report }, emit, stop) };
}

async function readBlocks(
  blocks: Block[],
  question: Question,
  { threads, report }: ThreadOptions,
  emit: Emit,
  stop: AbortSignal,
) {
  const { Worker } = await import('node:worker_threads');
  const reader = new BlockReader(question, report, true);
  const progress = ReadProgress.of([...new Set(blocks.map(({ path }) => path))]);
  const [queue, arrived, done] = [new BlockQueue(), new Alarm(), new Map<number, Batch[]>()];
  let trouble: Trouble | undefined;
  const fail = (number: number, why: string) => {
    trouble ??= new Trouble(`cannot read ${blocks[number]!.path}: ${why}`);
    return [];
  };
  const receive = ({ number, bytes, failure, warnings, status, sightings }: Outcome) => {
    for (const warning of warnings) report.warnOnce(warning);
    if (status !== 0) report.status = 1;
    if (sightings) reader.selector!.watch.absorb(sightings);
    if (reader.selector && bytes?.length) reader.selector.matched = true;
    report.count('blocks read by other threads');
    done.set(
      number,
      bytes ? [new Batch(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))] : fail(number, failure!),
    );
    arrived.ring();
  };
  const workerData: Assignment = { question, blocks, cells: queue.cells };
  const workers = Array.from({ length: threads - 1 }, () =>
    new Worker(packagePath('dist/blocks.worker.cjs'), { workerData }).on('message', receive).on('error', (error) => {
      trouble ??= new Trouble(`a thread failed: ${reason(error)}. Try --threads 1.`);
      arrived.ring();
    }),
  );

  try {
    for (let due = 0; due < blocks.length && !stop.aborted && !trouble; ) {
      queue.allow(Math.min(blocks.length, due + AHEAD * threads));
      const batches = done.get(due);
      if (batches) {
        for (const batch of batches) await emit(batch.from({ file: blocks[due]!.path }));
        progress?.reached(blocks[due]!.path, blocks[due]!.end);
        done.delete(due++);
        continue;
      }
      const number = queue.claim();
      if (number === undefined) await arrived.wait();
      else done.set(number, await reader.read(blocks[number]!).catch((error) => fail(number, reason(error))));
      await breathe();
    }
  } finally {
    progress?.erase();
    for (const worker of workers) void worker.terminate();
  }
  if (trouble) throw trouble;
  reader.selector?.finish();
}
