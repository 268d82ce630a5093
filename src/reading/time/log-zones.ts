import type { Stage } from '../../delivery/contracts.ts';
import type { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { LogRecord } from '../../records/record.ts';
import { BatchWriter } from '../../records/writer.ts';

/** The name of the zone in which a file is written, if `--log-tz` gives one. A record may have no file. */
export type ZoneOfFile = (file: string | undefined) => string | undefined;

/** Gives records the `@zone` of their file. It goes with them, and says how to read a time that names no zone. */
export function zoneStage(zoneOf: ZoneOfFile, fileKey = 'file'): Stage {
  const writer = new BatchWriter();
  return {
    push(batch: Batch) {
      let last: { file: string | undefined; zone: string | undefined } | undefined;
      writer.open(batch);
      for (const record = new LogRecord(batch); record.next(); writer.ended()) {
        const file = batch.provenance?.file ?? record.text(fileKey);
        if (!last || last.file !== file) last = { file, zone: JSON.stringify(zoneOf(file)) };
        if (last.zone === undefined) writer.keep(record);
        else if (record.fieldCount === 0 || record.find('@zone') >= 0)
          writer.record(String(new Draft(record).replace('@zone', last.zone)));
        else {
          writer.copy(record.start, record.end - 2);
          writer.text(`,"@zone":${last.zone}}\n`);
        }
      }
      return writer.take().from(batch.provenance ?? {});
    },
  };
}
