// What the listener and its endpoints say to each other.
import type { Report } from '../../../base/report.ts';
import type { Batch } from '../../../records/batch.ts';

export const MAX_RECORDS = 250_000;
/** A record must stay a line that the next command can read whole. */
export const MAX_RECORD_BYTES = 15 * 1024 * 1024;

export interface Request {
  /** Unpacked. */
  body: Buffer;
  path: string;
  /** Its Content-Type in lower case, such as `text/plain`, and the charset that it names. */
  type: string;
  charset: string | undefined;
  peer: string;
  /** Gives lines of text their `peer` and `@id`. */
  origin: { label: Buffer; offset: number };
  /** The most bytes that its records may take. */
  room: number;
  report: Report;
}

export interface Reply {
  type: string;
  body: string | Buffer;
}

/** The records of a request, and the reply to give once they are confirmed. */
export type Endpoint = (request: Request) => { batch: Batch; reply: Reply };

export const jsonReply = (value: object): Reply => ({ type: 'application/json', body: `${JSON.stringify(value)}\n` });

/** Nothing of the request was taken. The message is for its sender. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const tooMuch = () => new Refusal(413, 'the request holds too much. Send fewer records at a time.');

export function checkCount(count: number): void {
  if (count > MAX_RECORDS)
    throw new Refusal(
      413,
      `the request has over ${MAX_RECORDS.toLocaleString('en-US')} records. Send fewer at a time.`,
    );
}
