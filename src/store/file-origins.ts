import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { Trouble } from '../base/errors.ts';
import type { Source } from '../delivery/contracts.ts';
import { type InputOptions, readRecords } from '../input/file-arguments.ts';
import type { StoreSink } from './sink.ts';

/**
 * The source for the `FILE` arguments of `to-store`. It tells the sink where each file begins, so that a record with no
 * `@id` is known by its host, path and place. Storing a file of JSON lines again then adds nothing.
 */
export function filesInto(sink: StoreSink, paths: readonly string[], options: InputOptions): Source | undefined {
  if (paths.every((path) => path === '-')) return undefined;
  let unreadable: Trouble | undefined;
  async function* batches() {
    for (const path of paths) {
      sink.begin(originOf(path));
      try {
        yield* readRecords(path, options);
      } catch (error) {
        if (!(error instanceof Trouble)) throw error;
        if (unreadable) options.report.warn(unreadable.message);
        unreadable = error;
      }
    }
    if (unreadable) throw unreadable;
  }
  return {
    bounded: true,
    async run(emit, stop) {
      for await (const batch of batches()) {
        await emit(batch);
        if (stop.aborted) return;
      }
    },
  };
}

function originOf(path: string): string | undefined {
  try {
    if (path === '-' || !statSync(path).isFile()) return undefined;
    return createHash('sha256')
      .update(`${hostname()}\0${realpathSync(path)}`)
      .digest('hex')
      .slice(0, 16);
  } catch {
    // Reading the file reports why.
    return undefined;
  }
}
