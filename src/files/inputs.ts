import { fstatSync, readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { reason, Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import type { TimeRange } from '../base/time.ts';
import { KiB } from '../base/units.ts';
import type { Zone } from '../base/zone.ts';
import { mergeStages } from '../multiline/stages.ts';
import { Batch } from '../pipe/batch.ts';
import type { Source, Stage } from '../pipe/contracts.ts';
import { LineReader, type Run } from '../pipe/lines.ts';
import { originLabel } from '../pipe/wrap.ts';
import { whyNotText } from './cut.ts';
import { describe } from './disk.ts';
import { inflate, isGzip } from './gzip.ts';
import { streamName } from './identity.ts';

const CHUNK = 256 * KiB;

export interface InputOptions {
  report: Report;
  /** Takes every line as text. */
  raw?: boolean | undefined;
  /** Merges the lines of text into whole events. */
  events?: boolean | undefined;
  /** The times wanted, and the zone of those that name none. Records outside them may still come. */
  range?: TimeRange | undefined;
  zone?: Zone | undefined;
}

/** The source for a command's `FILE` arguments, or undefined if it is to read standard input. */
export function fileSource(paths: readonly string[], options: InputOptions): Source | undefined {
  if (paths.every((path) => path === '-')) return undefined;
  return {
    bounded: true,
    async run(emit, stop) {
      const failures: Trouble[] = [];
      for (const path of paths) {
        try {
          for await (const batch of readRecords(path, options)) {
            await emit(batch);
            if (stop.aborted) return;
          }
        } catch (error) {
          if (!(error instanceof Unreadable)) throw error;
          failures.push(error);
        }
      }
      // Like grep, it answers from the files that it can read, and still fails.
      for (const { message } of failures.slice(0, -1)) options.report.warn(message);
      if (failures.length > 0) throw failures.at(-1);
    },
  };
}

class Unreadable extends Trouble {}

/** The records of one file, plain or gzip. Lines of text get its `file` and an `@id`; JSON lines stay as they are. */
export async function* readRecords(path: string, { report, raw, events }: InputOptions): AsyncGenerator<Batch> {
  const stages = events ? mergeStages({}, report) : [];
  let reader: LineReader | undefined;
  let failure: unknown;
  try {
    const { key, chunks } = await openBytes(path);
    for await (const chunk of chunks) {
      if (!reader) {
        const problem = whyNotText(chunk);
        if (problem) throw new Error(problem);
        const label = key === undefined ? undefined : originLabel('file', resolve(path), streamName(key, chunk));
        reader = new LineReader({ name: path, report, raw, label });
      }
      yield merged(reader.push(chunk), stages);
    }
  } catch (error) {
    failure = error;
  }
  yield Batch.concat([merged(reader?.end() ?? [], stages), flushed(stages)]);
  if (failure) throw new Unreadable(`cannot read ${path}: ${reason(failure)}`);
}

function merged(runs: Run[], stages: Stage[]): Batch {
  const batches = runs.flatMap(({ batch, text }) =>
    text ? stages.reduce((input, stage) => stage.push(input), batch) : [flushed(stages), batch],
  );
  return Batch.concat(batches);
}

function flushed(stages: Stage[]): Batch {
  const finish = (input: Batch, stage: Stage) =>
    Batch.concat([input.isEmpty ? input : stage.push(input), stage.end?.({ keeps: () => false }) ?? Batch.empty]);
  return stages.reduce(finish, Batch.empty);
}

/** A file's bytes, inflated if need be. Only a regular file has a key. */
async function openBytes(path: string): Promise<{ key: string | undefined; chunks: AsyncIterable<Buffer> }> {
  const file = path === '-' ? undefined : await open(path);
  const stats = file && fstatSync(file.fd, { bigint: true });
  async function* raw(): AsyncGenerator<Buffer> {
    if (!file) return yield* process.stdin;
    try {
      for (;;) {
        const room = Buffer.allocUnsafeSlow(CHUNK);
        const size = stats?.isFile() ? readSync(file.fd, room) : (await file.read(room)).bytesRead;
        if (size === 0) return;
        yield room.subarray(0, size);
      }
    } finally {
      await file.close();
    }
  }
  const rest = raw();
  const first = await rest.next();
  async function* all(): AsyncGenerator<Buffer> {
    try {
      if (!first.done) yield first.value;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  return {
    key: stats?.isFile() ? describe(path, stats).key : undefined,
    chunks: !first.done && isGzip(first.value) ? inflate(all()) : all(),
  };
}
