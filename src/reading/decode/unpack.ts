// The first step of decoding: from the bytes as they are stored to the bytes of lines.
import { decompress, isCompressed, mayBeCompressed } from './compression.ts';
import { isDocument, mayBeDocument, unfold } from './documents.ts';

type Chunks = AsyncIterable<Buffer>;

/** Whether the lines of an input that opens so are not its own bytes, so that it must be read from its start. */
export function isPacked(head: Buffer, documents: boolean): boolean {
  return isCompressed(head) || (documents && isDocument(head));
}

/** Unpacks gzip and zstd. With `documents`, it also puts the objects of a JSON array, or of indented JSON, on a line each. */
export async function* unpack(stored: Chunks, documents: boolean): AsyncGenerator<Buffer> {
  const [magic, whole] = await peek(stored, mayBeCompressed);
  const bytes = isCompressed(magic) ? decompress(magic, whole) : whole;
  if (!documents) return yield* bytes;
  const [head, lines] = await peek(bytes, mayBeDocument);
  yield* isDocument(head) ? unfold(lines) : lines;
}

/** The first bytes of a stream, as many as it takes to tell what it is, and the stream with those still in it. */
async function peek(chunks: Chunks, tooFew: (head: Buffer) => boolean): Promise<[head: Buffer, all: Chunks]> {
  const rest = chunks[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (head.length === 0 || tooFew(head)) {
    const next = await rest.next();
    if (next.done) break;
    head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
  }
  async function* all(): AsyncGenerator<Buffer> {
    if (head.length > 0) yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return [head, all()];
}
