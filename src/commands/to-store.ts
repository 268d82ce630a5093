import { parseDuration, within } from '../base/units.ts';
import { defineCommand, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, retryFlags } from '../cli/flags/common.ts';
import { readingFlags, readingOptions } from '../cli/flags/reading.ts';
import { storeFlags } from '../cli/flags/store.ts';
import { questionInput } from '../input/file-arguments.ts';
import { originOf } from '../store/file-origins.ts';
import { openStore } from '../store/open.ts';
import { StoreSink } from '../store/sink.ts';
import { sourceName } from '../store/store.ts';

export default defineCommand({
  name: 'to-store',
  kind: 'sink',
  summary: 'keep records in a store, for query and serve to search',
  description: `
Stores each record as it is, under its event's time, which it reads from the message if there is no time field. A
record with no time, or one outside the years 1970 to 9999, is stored under the time at which it arrives.

The store is a folder and needs no server. Any number of writers and readers can use it at once, and a record can be
found within two seconds. While it writes, to-store has the files merged, compressed and indexed by a second process. When
its input is complete it waits for that to finish; signalling the pipeline ends the wait, and loses nothing.

With --store hbase://HOST:PORT the records go to HBase instead. --retry-for and --dead-letter apply only there.`,
  args: [FILES],
  flags: {
    ...storeFlags,
    source: value('NAME', 'the name to keep them under', sourceName, { default: 'default' }),
    retain: value(
      'DURATION',
      "delete the source's events once they are this old, an hour at a time",
      within(parseDuration, '1h', '60y'),
    ),
    ...retryFlags,
    ...deadLetterFlags,
    ...readingFlags,
  },
  examples: [
    ['Store some files', 'logkit to-store --source payments logs/*/app.log'],
    [
      'Follow logs, and keep ten years of them',
      "logkit tail --state store.state 'logs/*/app.log' | logkit merge-lines | logkit to-store --source payments --retain 10y",
    ],
  ],
  sections: {
    Delivery: `
A record is confirmed once it is synced to disk. Records with the same time, @id and message count as one, so what a
restart sends again adds nothing, provided that the events have times of their own. A record with no @id is known by
its place in its FILE argument; from a pipe, each is new.`,
    Limits: `
About 8 MiB of records wait to be written; past that it stops reading. One merge takes in up to 512 MiB, or 32 MiB of
records that average over 4 KiB. It gives DuckDB 400 MiB, spills the rest into the store's folder, and takes fewer files
if that is not enough; only a single file that cannot be read in less gets more. Without the optional package
@duckdb/node-api, records are stored but not compacted or indexed.`,
  },
  async build({ args, flags, report }) {
    const reading = await readingOptions(flags, report);
    const { source, retain } = flags;
    const sink = new StoreSink(await openStore(flags.store, report, flags), { ...reading, source, retain }, report);
    return { ...questionInput(args, { ...reading, onFile: (path) => sink.begin(originOf(path)) }), sink };
  },
});
