import { KiB } from '../../base/units.ts';

/** Compressed bytes inflated in one step. Deflate swells them a thousand times at most, which bounds memory. */
const STEP = 32 * KiB;

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Inflates a gzip stream. Unlike a piped `Gunzip`, it gives all that a broken archive holds before it throws. */
export async function* inflate(chunks: Iterable<Buffer> | AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { createGunzip } = await import('node:zlib');
  const gunzip = createGunzip({ chunkSize: 256 * KiB });
  const ready: Buffer[] = [];
  let failure: unknown;
  let wake = () => {};
  gunzip.on('data', (chunk: Buffer) => ready.push(chunk));
  gunzip.on('error', (error) => {
    failure = error;
  });
  gunzip.on('close', () => wake());
  const step = (start: () => void) =>
    new Promise<void>((resolve) => {
      wake = resolve;
      if (gunzip.closed) resolve();
      else start();
    });
  try {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length && !failure; at += STEP) {
        await step(() => gunzip.write(chunk.subarray(at, at + STEP), (error) => error || wake()));
        yield* ready.splice(0);
      }
      if (failure) break;
    }
    await step(() => gunzip.end());
    yield* ready.splice(0);
    if (failure) throw failure;
  } finally {
    gunzip.destroy();
  }
}
