// `POST /`: lines of text, NDJSON, a JSON array or one JSON object.
import { Batch } from '../../../records/batch.ts';
import { Draft } from '../../../records/draft.ts';
import { membersOf } from '../../../records/fields.ts';
import { wrapLine } from '../../../records/kernels/wrap-lines.ts';
import { LineReader } from '../../../records/line-reader.ts';
import { isObject, parsed, textOf } from './body.ts';
import { checkCount, type Endpoint, jsonReply, MAX_RECORDS, Refusal, type Request } from './exchange.ts';

const accepted = (batch: Batch) => ({ batch, reply: jsonReply({ accepted: batch.count }) });

/** A line break in valid JSON is only spacing. */
const onOneLine = (json: string) => json.trim().replace(/[\r\n]\s*/g, '');

export const plain: Endpoint = (request) => {
  if (request.type.startsWith('multipart/'))
    throw new Refusal(415, 'send the log itself and not a form, as curl --data-binary @FILE does');
  const text = textOf(request);
  const whole = /^\s*[[{]/.test(text) ? parsed(text) : undefined;
  if (isObject(whole)) return accepted(Batch.of([onOneLine(text)]));
  if (Array.isArray(whole) && (request.type !== 'text/plain' || whole.every(isObject))) {
    checkCount(whole.length);
    const { label, offset } = request.origin;
    const recordOf = (json: string, at: number) =>
      json.startsWith('{')
        ? onOneLine(json)
        : wrapLine(json.startsWith('"') ? (whole[at] as string) : onOneLine(json), { label, offset: offset + at });
    return accepted(Batch.of(membersOf(text).map(recordOf)));
  }
  return accepted(lines(text, request));
};

function lines(text: string, { type, peer, origin, report }: Request): Batch {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && count <= MAX_RECORDS; at = text.indexOf('\n', at + 1)) count++;
  checkCount(count);
  const reader = new LineReader({ name: `a request from ${peer}`, report, ...origin });
  const runs = [...reader.push(Buffer.from(text)), ...reader.end()];
  if (type === 'application/json' && runs.some((run) => run.text) && text.trim() !== '')
    throw new Refusal(400, 'the body is not valid JSON. Send lines of text as text/plain.');
  return Batch.concat(runs.map(({ batch }) => batch));
}

/** What Flume's HTTP source takes: an array of events, each with a `body` and perhaps `headers`. */
export const flumeEvents: Endpoint = (request) => {
  const events = parsed(textOf(request));
  const isEvent = (event: unknown) =>
    isObject(event) && typeof (event.body ?? '') === 'string' && isObject(event.headers ?? {});
  if (!Array.isArray(events) || !events.every(isEvent))
    throw new Refusal(400, 'expected a JSON array of events such as {"headers": {"host": "a"}, "body": "text"}');
  checkCount(events.length);
  const { label, offset } = request.origin;
  const records = (events as { body?: string; headers?: object }[]).map(({ body, headers }, at) => {
    const draft = Draft.of(wrapLine(body ?? '', { label, offset: offset + at }));
    for (const [name, value] of Object.entries(headers ?? {}))
      draft[name === '@id' ? 'replace' : 'offer'](name, JSON.stringify(value));
    return draft.toString();
  });
  return accepted(Batch.of(records));
};
