import { Batch } from '../../records/batch.ts';
import { LineReader, type ReadOptions, type Run } from '../../records/line-reader.ts';
import type { Decoding, Emit } from '../contracts.ts';

/** Emits a program's output as records, up to its end. */
export async function emitOutput(
  output: AsyncIterable<Buffer>,
  { decoding, ...options }: ReadOptions & { decoding?: Decoding | undefined },
  emit: Emit,
): Promise<void> {
  const reader = new LineReader(options);
  const pass = (runs: Run[]) => emit(Batch.concat(decoding?.push(runs) ?? runs.map(({ batch }) => batch)));
  for await (const chunk of decoding?.unpack(output) ?? output) await pass(reader.push(chunk));
  await pass(reader.end());
  if (decoding) await emit(decoding.end());
}
