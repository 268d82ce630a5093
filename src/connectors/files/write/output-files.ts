import { resolve } from 'node:path';
import { syncFolder } from '../../../base/disk/durable.ts';
import { errorCode } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { MiB } from '../../../base/units.ts';
import { type Answer, DELIVERED, type Sender } from '../../../delivery/sinks/sender.ts';
import { spareDescriptors } from '../descriptors.ts';
import { RollingFile, type RollOptions } from './rolling-file.ts';

/** Each sync of a closed file or of a folder needs a descriptor. */
const SYNCS_AT_ONCE = 8;
/** With this many files waiting for a sync, they get one. */
const MAX_UNSYNCED = 50_000;

/** Appends lines to files, keeps the latest of them open, and remembers the others until they are synced. */
export class OutputFiles implements Sender<Buffer, string> {
  readonly limits = { bytes: 4 * MiB, undelivered: 1, atOnce: 1 };
  readonly capacity: number;
  /** The least recently written comes first. */
  private readonly open = new Map<string, RollingFile>();
  private unsynced = new Map<string, RollingFile>();
  private synced: Promise<void> = Promise.resolve();

  constructor(
    private readonly options: RollOptions & { maxOpen: number },
    private readonly report: Report,
  ) {
    this.capacity = Math.min(options.maxOpen, spareDescriptors());
  }

  sizeOf = (lines: Buffer) => lines.length;

  async send(items: Buffer[], name: string): Promise<Answer> {
    const file =
      this.open.get(name) ?? this.unsynced.get(name) ?? new RollingFile(resolve(name), this.options, this.report);
    this.open.delete(name);
    this.open.set(name, file);
    if (this.open.size > this.capacity) {
      const [oldest, idle] = this.open.entries().next().value!;
      this.open.delete(oldest);
      await idle.release();
    }
    for (const lines of items) await file.append(lines);
    this.unsynced.set(name, file);
    if (this.unsynced.size >= MAX_UNSYNCED) await this.sync();
    return DELIVERED;
  }

  sync(): Promise<void> {
    const files = this.unsynced;
    this.unsynced = new Map();
    this.synced = this.synced.then(async () => {
      const folders = new Set<string>();
      await inTurns(files.values(), (file) => file.sync(folders));
      await inTurns(folders.values(), (folder) =>
        syncFolder(folder).catch((error) => (errorCode(error) === 'ENOENT' ? undefined : Promise.reject(error))),
      );
    });
    return this.synced;
  }

  async close(): Promise<void> {
    await this.sync().finally(() => Promise.all([...this.open.values()].map((file) => file.release())));
  }
}

async function inTurns<Item>(items: IterableIterator<Item>, work: (item: Item) => Promise<void>): Promise<void> {
  const worker = async () => {
    for (const item of items) await work(item);
  };
  await Promise.all(Array.from({ length: SYNCS_AT_ONCE }, worker));
}
