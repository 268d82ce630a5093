import { closeSync, openSync, readSync } from 'node:fs';
import type { Report } from '../../../base/report.ts';
import { look } from '../../../input/finding/disk-file.ts';
import { streamName } from '../../../input/finding/stream-name.ts';
import type { Event } from '../../../reading/event.ts';
import { Batch } from '../../../records/batch.ts';
import { streamOf } from '../../../records/id.ts';

const MAX_STREAMS = 10_000;

/**
 * Keeps a pipeline from feeding on itself. A record's `@id` names the file that it was read from, so one that comes
 * from the very file that it would be written to can be told, whatever the processes and the paths.
 */
export class OwnOutput {
  /** The outputs that have come back as input, by their names in `@id`. */
  private readonly streams = new Map<string, string>();

  constructor(
    private readonly event: Event,
    private readonly destinationOf: (event: Event) => string | undefined,
    private readonly report: Report,
  ) {}

  /** The batch without such records. Only the files of its first and last record are looked at, which a loop soon hits. */
  without(batch: Batch): Batch {
    if (batch.isEmpty) return batch;
    const event = this.event.open(batch);
    const paths = new Set<string | undefined>();
    for (const number of [0, batch.count - 1]) {
      event.number = number;
      paths.add(this.destinationOf(event));
    }
    for (const path of paths) if (path !== undefined) this.suspect(path, batch);
    if (this.streams.size === 0) return batch;

    const kept = [];
    for (event.open(batch); event.next(); ) {
      const origin = this.streams.get(streamOf(event.text('@id') ?? ''));
      if (origin === undefined || origin !== this.destinationOf(event))
        kept.push(batch.slice(event.number, event.number + 1));
    }
    this.report.count('dropped', batch.count - kept.length);
    return kept.length === batch.count ? batch : Batch.concat(kept);
  }

  private suspect(path: string, batch: Batch): void {
    const stream = streamAt(path);
    if (stream === undefined || !batch.bytes.includes(`${stream}:`)) return;
    if (this.streams.size >= MAX_STREAMS) this.streams.clear();
    this.streams.set(stream, path);
    this.report.warnOnce(
      `${path} is both an input and an output; its lines are not written again. Give it to --exclude.`,
    );
  }
}

/** Undefined for a file that is not there, or that we could not have read. */
function streamAt(path: string): string | undefined {
  const file = look(path);
  let fd: number | undefined;
  try {
    if (!file) return undefined;
    fd = openSync(path, 'r');
    const head = Buffer.allocUnsafe(256);
    return streamName(file.key, head.subarray(0, readSync(fd, head, 0, head.length, 0)));
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
