import type { Batch } from '../batch.ts';
import { LogRecord } from '../record.ts';
import { BatchWriter } from '../writer.ts';
import { FLAGS, VALUE_END, VALUE_ESCAPED, VALUE_START } from './json-scanner.ts';

/** Values that lie side by side, each followed by one byte that is no part of it. */
export type Values = Pick<Batch, 'bytes' | 'ends' | 'count'>;

const writer = new BatchWriter();

/** The fast path of a `--value` that is one field, such as `{message}`. Undefined unless every record has it as text. */
export function fieldValues(batch: Batch, field: string): Values | undefined {
  writer.open(batch);
  for (const record = new LogRecord(batch); record.next(); writer.ended()) {
    const { slots } = record;
    const slot = record.find(field);
    if (slot < 0 || !record.isStringAt(slot)) return undefined;
    if ((slots[slot + FLAGS]! & VALUE_ESCAPED) === 0)
      writer.copy(slots[slot + VALUE_START]! + 1, slots[slot + VALUE_END]!);
    else writer.text(`${record.textAt(slot)}"`);
  }
  return writer.take();
}
