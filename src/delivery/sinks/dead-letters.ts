import { resolve } from 'node:path';
import { AppendFile } from '../../base/disk/append-file.ts';
import { statePath } from '../../base/paths.ts';
import type { Report } from '../../base/report.ts';
import type { Batch } from '../../records/batch.ts';
import { VALUE_END } from '../../records/kernels/json-scanner.ts';
import { LogRecord } from '../../records/record.ts';
import { BatchWriter } from '../../records/writer.ts';
import type { Stage } from '../contracts.ts';
import { recordsStartingWith } from '../marks/mark.ts';

const VERSION = 1;
const PREFIX = Buffer.from('{"@dead":{');

/** The value of a dead letter's first key, `@dead`. */
export interface DeadNote {
  command: string;
  /** The topic, index, path or host that the record was meant for. */
  to?: string | undefined;
  reason: string;
  time: string;
}

export const DEAD_SUFFIX = '.dead.ndjson';

/** Where a command sets records aside, given its `--dead-letter`. */
export const deadLetterPath = (command: string, path?: string): string =>
  path ? resolve(path) : statePath(command + DEAD_SUFFIX);

/** Keeps records that cannot be delivered. Each is stored whole, with a first key `@dead` that says why. */
export class DeadLetters {
  private readonly file: AppendFile;

  /** `command` names the default file and goes into each entry. */
  constructor(
    path: string | undefined,
    private readonly command: string,
    private readonly report: Report,
  ) {
    this.file = new AppendFile(deadLetterPath(command, path), report, 0o600);
  }

  /** Takes a record's bytes, without the newline. It is durable after the next `sync`. */
  add(record: Buffer, reason: string): void {
    const note: DeadNote = {
      command: this.command,
      to: this.report.destination,
      reason,
      time: new Date().toISOString(),
    };
    const why = JSON.stringify({ version: VERSION, ...note });
    const comma = record.includes('"') ? ',' : '';
    this.file.append(Buffer.concat([Buffer.from(`{"@dead":${why}${comma}`), record.subarray(1), Buffer.from('\n')]));
    this.report.count('set aside');
    this.report.deadLetters.add(this.file.path);
    this.report.flag(`dead ${reason.replace(/\d+/g, '')}`, `a record was set aside in ${this.file.path}: ${reason}`);
  }

  sync(): Promise<void> {
    return this.file.sync();
  }

  close(): Promise<void> {
    return this.file.close();
  }
}

/** Goes before every sink, so that a dead-letter file as input gives the records as they first were. */
export function reviveDeadLetters(): Stage {
  const writer = new BatchWriter();
  return {
    push(batch: Batch): Batch {
      const dead = recordsStartingWith(batch, PREFIX);
      if (dead.length === 0) return batch;
      writer.open(batch);
      let from = 0;
      for (const number of dead) {
        const record = new LogRecord(batch, number);
        const noteEnd = record.slots[record.fieldSlots()[0]! + VALUE_END]!;
        writer.copy(from, record.start + 1);
        from = record.fieldCount > 1 ? batch.bytes.indexOf(',', noteEnd) + 1 : noteEnd;
      }
      writer.copy(from, batch.bytes.length);
      return writer.take();
    },
  };
}
