import { reason } from '../../base/errors.ts';
import { formatSize, MiB } from '../../base/units.ts';

/** As `zstd` itself allows without `--long`. A reader must keep this much of the text. */
const MAX_WINDOW = 128 * MiB;
/** Compressed bytes unpacked in one step. Four of them can stand for 128 KiB, so this bounds memory. */
const STEP = 1024;

/** A file may also open with a frame that holds no text, as those of `pzstd` do. */
export const isZstd = (head: Buffer): boolean =>
  head.length >= 4 && (head.readUInt32LE() === 0xfd2fb528 || head.readUInt32LE() >>> 4 === 0x184d2a5);

/** The size of a frame's text, if its header has it. One that was written from a pipe does not. */
export function claimedZstdSize(head: Buffer): number | undefined {
  if (head.length < 18 || head[0] !== 0x28) return undefined;
  const flags = head[4]!;
  const isOneSegment = (flags & 0x20) !== 0;
  const start = (isOneSegment ? 5 : 6) + [0, 1, 2, 4][flags & 3]!;
  const bytes = [Number(isOneSegment), 2, 4, 6][flags >> 6]!;
  return bytes === 0 ? undefined : head.readUIntLE(start, bytes) + (bytes === 2 ? 256 : 0);
}

function checkWindow(head: Buffer): void {
  const hasWindow = head.length > 5 && head[0] === 0x28 && (head[4]! & 0x20) === 0;
  if (hasWindow && 2 ** (10 + (head[5]! >> 3)) > MAX_WINDOW)
    throw new Error(`its zstd window is over ${formatSize(MAX_WINDOW)}; unpack it with zstd -d --long=31`);
}

/** Unpacks a zstd stream. It gives all that a broken archive holds before it throws. */
export async function* unpackZstd(chunks: Iterable<Buffer> | AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { Decompress } = await import('fzstd');
  const ready: Buffer[] = [];
  const stream = new Decompress((block) => {
    if (block.length > 0) ready.push(Buffer.from(block));
  });
  function* step(bytes: Uint8Array, isLast: boolean) {
    try {
      stream.push(bytes, isLast);
    } catch (error) {
      yield* ready.splice(0);
      throw new Error(`broken zstd data: ${reason(error)}`);
    }
    yield* ready.splice(0);
  }
  let isFirst = true;
  for await (const chunk of chunks) {
    if (isFirst) checkWindow(chunk);
    isFirst = false;
    // The decoder keeps what it is given, and a chunk's memory may be used again.
    const bytes = new Uint8Array(chunk);
    for (let at = 0; at < bytes.length; at += STEP) yield* step(bytes.subarray(at, at + STEP), false);
  }
  yield* step(new Uint8Array(0), true);
}
