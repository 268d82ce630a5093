// What makes a record a row: its time and its key. The Spark job follows the same rules.
import { digestOf, type Identity, identityOf } from '../reading/identity.ts';
import { LogRecord } from '../records/record.ts';
import type { NewRows } from './store.ts';

export const KEY_BYTES = 16;
/** The start of the year 10000. */
export const END_OF_TIME = 253_402_300_800_000;

/** A row's time: the event's own if that is in the years 1970 to 9999, else undefined, for the time of its arrival. */
export function ownTime(time: number | undefined): number | undefined {
  return time !== undefined && time >= 0 && time < END_OF_TIME ? Math.floor(time) : undefined;
}

/** A record with no identity of its own is known by its place in its input, and its whole JSON. */
export function rowIdentity(record: LogRecord, { origin, first }: NewRows): Identity {
  return identityOf(record) ?? [`${origin}:${first + record.number}`, record.toString()];
}

export function keyOf(...identity: Identity): Buffer {
  return digestOf(identity).subarray(0, KEY_BYTES);
}

export function keysOf(rows: NewRows): Buffer[] {
  const keys = [];
  for (const record = new LogRecord(rows.batch); record.next(); ) keys.push(keyOf(...rowIdentity(record, rows)));
  return keys;
}
