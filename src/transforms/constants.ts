import type { Stage } from '../delivery/contracts.ts';
import type { Batch } from '../records/batch.ts';
import { Draft } from '../records/draft.ts';
import { LogRecord } from '../records/record.ts';
import { BatchWriter } from '../records/writer.ts';

/**
 * Adds the same fields to every record. An earlier value moves to `_name`, or with `preserve` stays and wins.
 * Values are JSON texts.
 */
export function constantsStage(fields: readonly (readonly [name: string, json: string])[], preserve: boolean): Stage {
  const writer = new BatchWriter();
  const names = fields.map(([name]) => name);
  const closing = Buffer.from(`${fields.map(([name, json]) => `,${JSON.stringify(name)}:${json}`).join('')}}\n`);
  const takesClosing = (record: LogRecord) => {
    for (const name of names) if (record.find(name) >= 0) return false;
    return record.fieldCount > 0 && record.batch.bytes[record.end - 3]! > 0x20;
  };
  return {
    push(batch: Batch): Batch {
      const { keys } = batch.hints ?? {};
      const record = keys && !names.some((name) => keys.has(name)) ? undefined : new LogRecord(batch);
      const { ends } = batch;
      const closingAt = writer.open(batch).lay(closing);
      for (let number = 0, start = 0; number < ends.length; start = ends[number++]!) {
        record?.next();
        if (!record || takesClosing(record)) {
          writer.copy(start, ends[number]! - 2);
          writer.copy(closingAt, closingAt + closing.length);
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
