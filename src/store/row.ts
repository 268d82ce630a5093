// What makes a record a row: its time and its key. The Spark job follows the same rules.
import { createHash } from 'node:crypto';
import { LogRecord } from '../records/record.ts';
import type { NewRows } from './store.ts';

export const KEY_BYTES = 16;
/** The start of the year 10000. */
export const END_OF_TIME = 253_402_300_800_000;

/** A row's time: the event's own if that is in the years 1970 to 9999, else undefined, for the time of its arrival. */
export function ownTime(time: number | undefined): number | undefined {
  return time !== undefined && time >= 0 && time < END_OF_TIME ? Math.floor(time) : undefined;
}

function stringOf(record: LogRecord, name: string): string | undefined {
  const slot = record.find(name);
  return slot >= 0 && record.isStringAt(slot) ? record.textAt(slot) : undefined;
}

/**
 * The two texts that tell an event from others of its time. They are its `@id` and its `message` (empty unless it is a
 * string). If the `@id` is not a string, or is empty, they are the stand-in id and the record's whole JSON.
 */
export function identityOf(record: LogRecord, { origin, first }: NewRows): [id: string, content: string] {
  const id = stringOf(record, '@id');
  return id ? [id, stringOf(record, 'message') ?? ''] : [`${origin}:${first + record.number}`, record.toString()];
}

/** The first 16 bytes of the SHA-256 of the id, a NUL and the content, in UTF-8. A lone surrogate counts as U+FFFD. */
export function keyOf(id: string, content: string): Buffer {
  return createHash('sha256').update(`${id}\0${content}`).digest().subarray(0, KEY_BYTES);
}

export function keysOf(rows: NewRows): Buffer[] {
  const keys = [];
  for (const record = new LogRecord(rows.batch); record.next(); ) keys.push(keyOf(...identityOf(record, rows)));
  return keys;
}
