// What makes two records the same event, so that a store or an index keeps one of them. The Spark job follows it.
import { createHash } from 'node:crypto';
import type { LogRecord } from '../records/record.ts';

export type Identity = [id: string, content: string];

const OURS = /^[0-9a-f]{16}:\d/;

function stringOf(record: LogRecord, name: string): string | undefined {
  const slot = record.find(name);
  return slot >= 0 && record.isStringAt(slot) ? record.textAt(slot) : undefined;
}

/**
 * The two texts that tell an event from the others of its time: its `@id` and its `message`. With no message, an id
 * that logkit made is enough, and another program's needs the whole JSON. Undefined if it has no `@id` that is a text.
 */
export function identityOf(record: LogRecord): Identity | undefined {
  const id = stringOf(record, '@id');
  return id ? [id, stringOf(record, 'message') ?? (OURS.test(id) ? '' : String(record))] : undefined;
}

/** The SHA-256 of the id, a NUL and the content, in UTF-8. A lone surrogate counts as U+FFFD. */
export function digestOf([id, content]: Identity): Buffer {
  return createHash('sha256').update(`${id}\0${content}`).digest();
}
