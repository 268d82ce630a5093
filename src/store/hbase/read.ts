// Reads a table of events in order of time, by merging its buckets.
import { setMaxListeners } from 'node:events';
import { Batch } from '../../records/batch.ts';
import type { Scan, StoredRows } from '../store.ts';
import { BUCKETS, olderThan, timeOfRow } from './layout.ts';
import type { Entry, Span, Table } from './table.ts';

/** Oldest first, a slice has this many rows of each bucket, on average. */
const SLICE_ROWS = 1024;
const BATCH_BYTES = 2 ** 20;
const NEWLINE = 0x0a;

type Bounds = Omit<Span, 'bucket'>;

export async function* readEvents(table: Table, { range, order, signal }: Scan): AsyncGenerator<StoredRows> {
  // Each bucket's request listens to it.
  if (signal) setMaxListeners(0, signal);
  const bounds = { from: olderThan(range.until), to: olderThan(range.since), signal };
  for await (const entries of (order === 'newest' ? newest : oldest)(table, bounds)) {
    for (let from = 0, to = 0; from < entries.length; from = to) {
      for (let size = 0; to < entries.length && size < BATCH_BYTES; ) size += entries[to++]!.value.length;
      yield asRows(entries.slice(from, to));
    }
  }
}

async function* newest(table: Table, bounds: Bounds): AsyncGenerator<Entry[]> {
  const scans = Array.from({ length: BUCKETS }, (_, bucket) => table.scan({ ...bounds, bucket }));
  // Each bucket's next page is on its way while this one is used.
  const ahead = (scan: AsyncGenerator<Entry[]>) => {
    const next = scan.next();
    next.catch(() => {});
    return next;
  };
  let heads = scans.map((scan) => ({ scan, next: ahead(scan), page: [] as Entry[], at: 0 }));
  try {
    for (;;) {
      for (const head of heads.filter(({ page, at }) => at === page.length)) {
        const { done, value } = await head.next;
        Object.assign(head, { page: done ? [] : value, at: 0, next: ahead(head.scan) });
      }
      heads = heads.filter(({ page }) => page.length > 0);
      if (heads.length === 0) return;
      const entries = [];
      let first = heads[0]!;
      do {
        for (const head of heads) if (precedes(head.page[head.at]!.row, first.page[first.at]!.row)) first = head;
        entries.push(first.page[first.at++]!);
      } while (first.at < first.page.length);
      yield entries;
    }
  } finally {
    await Promise.all(scans.map((scan) => scan.return(undefined)));
  }
}

/** Compares two row keys, less their buckets. Short keys are quicker so than through `Buffer.compare`. */
function precedes(a: Buffer, b: Buffer): boolean {
  for (let at = 1; at < a.length; at++) if (a[at] !== b[at]) return a[at]! < b[at]!;
  return false;
}

/** The gateway scans one way only. One bucket's keys cut the range into slices, which are read last first and turned. */
async function* oldest(table: Table, bounds: Bounds): AsyncGenerator<Entry[]> {
  const cuts = [bounds.from];
  let seen = 0;
  for await (const page of table.scan({ ...bounds, bucket: 0, keysOnly: true }))
    for (const { row } of page) if (++seen % SLICE_ROWS === 0) cuts.push(Buffer.from(row.subarray(1)));
  let { to } = bounds;
  for (const from of cuts.reverse()) {
    const slice = [];
    for await (const entries of newest(table, { ...bounds, from, to })) slice.push(entries);
    yield slice.flat().reverse();
    to = from;
  }
}

function asRows(entries: Entry[]): StoredRows {
  const bytes = Buffer.allocUnsafe(entries.reduce((sum, { value }) => sum + value.length + 1, 0));
  let size = 0;
  const ends = Int32Array.from(entries, ({ value }) => {
    size += value.copy(bytes, size);
    bytes[size++] = NEWLINE;
    return size;
  });
  return {
    batch: new Batch(bytes, ends),
    times: Float64Array.from(entries, ({ row }) => timeOfRow(row)),
    keys: entries.map(({ row }) => row.toString('hex', 9)),
  };
}
