// Reads a command's input: its FILE arguments, or else standard input.

import { statSync } from 'node:fs';
import type { Part, Source } from '../delivery/contracts.ts';
import { COMPRESSED_NAME } from '../reading/decode/compression.ts';
import { Decoder } from '../reading/decode/decoder.ts';
import { namedFiles } from './finding/named-files.ts';
import { ReadProgress } from './progress.ts';
import { failIfAny, type InputOptions, readOrNote, type Unreadable } from './read-file.ts';
import { RecordStages } from './record-stages.ts';

/** A log is about this many times the size of its archive. */
const INFLATION = 8;

/** The source for a command's `FILE` arguments, or undefined if it is to read standard input. */
export function fileSource(args: readonly string[], options: InputOptions): Source | undefined {
  if (args.every((path) => path === '-')) return undefined;
  return {
    bounded: true,
    async run(emit, stop) {
      const paths = await namedFiles(args, options.report);
      const progress = options.events === undefined ? undefined : ReadProgress.of(paths);
      const reading = { ...options, progress, total: options.range && totalSize(paths) };
      const failures: Unreadable[] = [];
      try {
        for (const path of paths) {
          options.onFile?.(path);
          for await (const batch of readOrNote(path, reading, failures)) {
            await emit(batch);
            if (stop.aborted) return;
          }
        }
      } finally {
        progress?.erase();
      }
      failIfAny(failures, options.report);
    },
  };
}

/** The start of a question's part of a pipeline. Files and standard input go through the same steps. */
export function questionInput(args: readonly string[], options: InputOptions): Input {
  const source = fileSource(args, options);
  return source ? { source, stages: [] } : { decoding: new Decoder(options), stages: [RecordStages.ofPipe(options)] };
}

export type Input = Pick<Part, 'source' | 'decoding'> & Required<Pick<Part, 'stages'>>;

/** About how many bytes of lines some files hold. */
export function totalSize(paths: readonly string[]): number {
  return paths.reduce((sum, path) => {
    try {
      return sum + statSync(path).size * (COMPRESSED_NAME.test(path) ? INFLATION : 1);
    } catch {
      return sum;
    }
  }, 0);
}
