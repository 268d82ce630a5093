import { inflate, isGzip } from './gzip.ts';
import { isZstd, unpackZstd } from './zstd.ts';

/** The endings of the names of compressed files. */
export const COMPRESSED_NAME = /\.(?:gz|zstd?)$/i;
/** So many first bytes tell whether a file is compressed. */
export const MAGIC_SIZE = 4;

export const isCompressed = (head: Buffer): boolean => isGzip(head) || isZstd(head);

/** Whether these first bytes are too few for `isCompressed` to tell. */
export const mayBeCompressed = (head: Buffer): boolean =>
  head.length < MAGIC_SIZE && /^(?:\x1f|\x28(?:\xb5\x2f?)?|[P-_]\*M?)$/.test(head.toString('latin1'));

/** Unpacks a compressed stream that opens with `head`. */
export const decompress = (head: Buffer, chunks: Iterable<Buffer> | AsyncIterable<Buffer>): AsyncGenerator<Buffer> =>
  isGzip(head) ? inflate(chunks) : unpackZstd(chunks);
