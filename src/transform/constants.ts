import type { Batch } from '../pipe/batch.ts';
import type { Stage } from '../pipe/contracts.ts';
import { Draft } from '../pipe/draft.ts';
import { LogRecord } from '../pipe/record.ts';
import { BatchWriter } from '../pipe/writer.ts';

/**
 * Adds the same fields to every record. An earlier value moves to `_name`, or with `preserve` stays and wins.
 * Values are JSON texts.
 */
export function constantsStage(fields: readonly (readonly [name: string, json: string])[], preserve: boolean): Stage {
  const writer = new BatchWriter();
  const names = fields.map(([name]) => name);
  const closing = Buffer.from(`${fields.map(([name, json]) => `,${JSON.stringify(name)}:${json}`).join('')}}\n`);
  const hasNone = (record: LogRecord) => {
    for (const name of names) if (record.find(name) >= 0) return false;
    return true;
  };
  return {
    push(batch: Batch): Batch {
      writer.open(batch);
      for (const record = new LogRecord(batch); record.next(); ) {
        const brace = record.end - 2;
        if (record.fieldCount > 0 && batch.bytes[brace - 1]! > 0x20 && hasNone(record)) {
          writer.copy(record.start, brace);
          writer.bytes(closing);
        } else {
          const draft = new Draft(record);
          for (const [name, json] of fields) if (!preserve || draft.get(name) === undefined) draft.add(name, json);
          writer.record(draft.toString());
        }
        writer.ended();
      }
      return writer.take();
    },
  };
}
