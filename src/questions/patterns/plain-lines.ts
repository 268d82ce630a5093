import { statSync } from 'node:fs';
import { CHUNK } from '../../input/file-arguments.ts';
import { InputBytes } from '../../input/input-bytes.ts';
import { looksLikeFirstLine } from '../../reading/events/detect.ts';

const INDENTED = /^(?:\t|\s+(?:at |File "))/;
/** A log marks its events if this share of its lines open one. */
const MARKED = 0.8;

/**
 * Whether a file starts as a list of messages does: few lines have a header, and there is no stack trace. Only an
 * event's first line makes its pattern, so merging such lines behind one that mentions a time would hide them.
 */
export async function isPlainLines(path: string): Promise<boolean> {
  let input: InputBytes | undefined;
  try {
    if (path === '-' || !statSync(path).isFile()) return false;
    input = await InputBytes.open(path, CHUNK);
    for await (const head of input.chunks()) {
      const lines = head
        .toString()
        .split('\n')
        .filter((line) => line.trim() !== '');
      return (
        !lines.some((line) => INDENTED.test(line)) && lines.filter(looksLikeFirstLine).length < MARKED * lines.length
      );
    }
  } catch {
    // Reading it in earnest will say what is wrong.
  } finally {
    await input?.close();
  }
  return false;
}
