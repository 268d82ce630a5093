// JSON as an export or a person saves it: an array of records, or objects that run over many lines.

const OPENING = /^(?:\xef\xbb\xbf)?\s*(?:\[\s*\{\s*["}]|\{[ \t]*\r?\n\s*")/;
const MAY_OPEN = /^(?:\xef\xbb\xbf)?\s*(?:\[\s*)?(?:\{\s*)?$/;
const REACH = 4096;

const [NEWLINE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x22, 0x2c, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

export const isDocument = (head: Buffer): boolean => OPENING.test(head.toString('latin1', 0, REACH));

/** Whether these first bytes are too few for `isDocument` to tell. */
export const mayBeDocument = (head: Buffer): boolean => head.length < REACH && MAY_OPEN.test(head.toString('latin1'));

/** Puts each object on a line of its own. Anything else between them, or broken, goes on as a line of text. */
export async function* unfold(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let state: 'between' | 'object' | 'string' | 'escape' | 'text' = 'between';
  let depth = 0;
  let opened = false;
  for await (const chunk of chunks) {
    // An object of two bytes gains a third.
    const lines = Buffer.allocUnsafe(2 * chunk.length);
    let size = 0;
    for (const byte of chunk) {
      if (state === 'between') {
        opened ||= byte === OPEN_ARRAY || byte === OPEN_OBJECT;
        if (!opened || byte <= 0x20 || byte === COMMA || byte === OPEN_ARRAY || byte === CLOSE_ARRAY) continue;
        state = byte === OPEN_OBJECT ? 'object' : 'text';
        depth = 0;
      }
      if (state === 'object' && byte <= 0x20) continue;
      lines[size++] = byte;
      if (byte === NEWLINE) state = 'between';
      else if (state === 'escape') state = 'string';
      else if (state === 'string') state = byte === BACKSLASH ? 'escape' : byte === QUOTE ? 'object' : 'string';
      else if (state !== 'object') continue;
      else if (byte === QUOTE) state = 'string';
      else if (byte === OPEN_OBJECT) depth++;
      else if (byte === CLOSE_OBJECT && --depth === 0) {
        lines[size++] = NEWLINE;
        state = 'between';
      }
    }
    yield lines.subarray(0, size);
  }
}
