// Cuts large files into blocks of whole events, which threads can read apart.
import { openSync, statSync } from 'node:fs';
import { unheard } from '../../base/report.ts';
import { type DecodeOptions, Decoder, isQuestion } from '../../reading/decode/decoder.ts';
import { whyNotText } from '../../reading/decode/not-text.ts';
import { nextEventStart } from '../../reading/events/detect.ts';
import { LineReader } from '../../records/line-reader.ts';
import { totalSize } from '../file-arguments.ts';
import { InputBytes } from '../input-bytes.ts';
import { CHUNK, HEAD, isSkippable } from '../read-file.ts';

/** A file that is cut stays open to the end, so that it can be rotated meanwhile. Further ones are not cut. */
const MOST_OPEN = 200;
/** A block's first event is looked for in the first of these many bytes that has one. */
const REACHES = [HEAD / 8, 4 * HEAD, 4 * CHUNK];

export interface Block {
  path: string;
  /** Of a file that is cut. Otherwise the block is the whole file. */
  part?: { fd: number; start: number; end: number; isLast: boolean };
  /** Set if it may be too large to keep in memory, so that it has to be read when its turn comes. */
  streamed?: boolean;
}

/** The blocks of some files, in order. Their `inputs` are for the caller to close. */
export function cutIntoBlocks(
  paths: readonly string[],
  size: number,
  options: DecodeOptions,
): { blocks: Block[]; inputs: InputBytes[] } {
  const inputs: InputBytes[] = [];
  const blocksOf = (path: string): Block[] | undefined => {
    if (path === '-' || !statSync(path).isFile()) return undefined;
    if (totalSize([path]) <= 2 * size) return [{ path }];
    if (inputs.length === MOST_OPEN) return undefined;
    const fd = openSync(path, 'r');
    const input = new InputBytes(path, fd, CHUNK, isQuestion(options));
    inputs.push(input);
    const starts = canBeCut(path, input, options) ? startsIn(input, size) : undefined;
    if (!starts) inputs.pop()!.close();
    return starts?.map((start, at) => ({
      path,
      part: { fd, start, end: starts[at + 1] ?? input.size, isLast: at === starts.length - 1 },
    }));
  };
  const blocks = paths.flatMap((path) => {
    try {
      return blocksOf(path) ?? { path, streamed: true };
    } catch {
      // Reading it will say what is wrong with it.
      return { path, streamed: true };
    }
  });
  return { blocks, inputs };
}

/** Whether the file is plain, and its events can be told apart from anywhere. */
function canBeCut(path: string, input: InputBytes, options: DecodeOptions): boolean {
  if (!input.isPlainFile) return false;
  const head = input.at(0, HEAD);
  if (whyNotText(head) || !isSkippable(path, head, options) || nextEventStart(head.toString('latin1'), 0) !== 0)
    return false;
  if (!options.lists || !options.events) return true;
  const report = unheard();
  const decoder = new Decoder({ ...options, report });
  const reader = new LineReader({ name: path, report, raw: options.raw });
  for (let at = 0; at < input.size && !decoder.maySkip && at < 16 * CHUNK; at += CHUNK)
    decoder.push(reader.push(input.at(at, CHUNK)));
  return decoder.merges;
}

function startsIn(input: InputBytes, size: number): number[] | undefined {
  const starts = [0];
  for (let offset = size; offset + size < input.size; offset = starts.at(-1)! + size) {
    let next: number | undefined;
    for (const reach of REACHES) {
      const text = input.at(offset, reach).toString('latin1');
      next = nextEventStart(text, text.indexOf('\n') + 1);
      if (next !== undefined) break;
    }
    if (next === undefined) return undefined;
    starts.push(offset + next);
  }
  return starts;
}
