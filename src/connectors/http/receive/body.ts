// Reads a request's body, within limits.
import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { gunzipSync, inflateSync } from 'node:zlib';
import { errorCode, reason } from '../../../base/errors.ts';
import { formatSize } from '../../../base/units.ts';
import { checkCount, MAX_RECORDS, Refusal, type Request, tooMuch } from './exchange.ts';

const UNPACK = new Map([
  ['gzip', gunzipSync],
  ['x-gzip', gunzipSync],
  ['deflate', inflateSync],
]);

/** Two bytes of JSON can make a list or an object, so these are counted as well as its size. */
const MAX_BRACKETS = 4_000_000;

const tooLarge = (limit: number, state = '') =>
  new Refusal(413, `the body is over ${formatSize(limit)}${state}. Send less at a time, or raise --max-body.`);

/** `hold` hears of each part, and may refuse it. */
export async function receiveBody(request: IncomingMessage, limit: number, hold: (bytes: number) => void) {
  if (Number(request.headers['content-length']) > limit) throw tooLarge(limit);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limit) throw tooLarge(limit);
    // Each part costs memory beside its bytes.
    hold(Math.max(chunk.length, 256));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A body that is a gzip file is unpacked even if no header says so. */
export function unpacked(body: Buffer, encoding: string | undefined, limit: number): Buffer {
  const name = encoding?.toLowerCase() || (body[0] === 0x1f && body[1] === 0x8b ? 'gzip' : 'identity');
  if (name === 'identity') return body;
  const unpack = UNPACK.get(name);
  if (!unpack) throw new Refusal(415, 'the Content-Encoding must be gzip or deflate');
  try {
    return unpack(body, { maxOutputLength: limit });
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limit, ' once unpacked');
    throw new Refusal(400, `the body is not valid ${name}: ${reason(error)}`);
  }
}

/** The body as text, without a byte order mark. */
export function textOf({ body, charset = 'utf-8', peer, report }: Request): string {
  let decoder: InstanceType<typeof TextDecoder>;
  try {
    decoder = new TextDecoder(charset);
  } catch {
    throw new Refusal(415, 'the charset in Content-Type is not known');
  }
  if (decoder.encoding !== 'utf-8') return decoder.decode(body, { stream: true }) + decoder.decode();
  if (!isUtf8(body))
    report.warnOnce(
      `text from ${peer} is not valid UTF-8; bad bytes become \ufffd. Its Content-Type can name a charset.`,
    );
  return decoder.decode(body);
}

export function linesOf(text: string): string[] {
  const lines = text.split('\n', 2 * MAX_RECORDS + 2);
  checkCount((lines.length - 1) / 2);
  return lines;
}

export function checkBrackets(json: string): void {
  if (json.length <= MAX_BRACKETS) return;
  let count = 0;
  for (const bracket of '[{') for (let at = json.indexOf(bracket); at >= 0; at = json.indexOf(bracket, at + 1)) count++;
  if (count > MAX_BRACKETS) throw tooMuch();
}

/** Undefined if it is not JSON. */
export function parsed(text: string): unknown {
  checkBrackets(text);
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
