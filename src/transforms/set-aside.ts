import { closeSync, fsyncSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Trouble } from '../base/errors.ts';
import { statePath } from '../base/paths.ts';
import type { Report } from '../base/report.ts';
import { DeadLetters } from '../delivery/sinks/dead-letters.ts';
import { look } from '../input/finding/disk-file.ts';

/** The dead letters of a stage. A stage cannot wait, and a mark may be confirmed as soon as its batch is passed on. */
export class SetAside {
  private readonly dead: DeadLetters;
  private readonly path: string;
  private unsynced = false;

  constructor(command: string, path: string | undefined, inputs: readonly string[], report: Report) {
    this.path = path ?? statePath(`${command}.dead.ndjson`);
    const own = look(this.path)?.key;
    if (own && inputs.some((file) => look(file)?.key === own))
      throw new Trouble(`${this.path} is both an input and the dead-letter file. Move it aside first.`);
    this.dead = new DeadLetters(this.path, command, report);
  }

  add(record: Buffer, why: string): void {
    this.dead.add(record, why);
    this.unsynced = true;
  }

  /** Call before passing on the batch from which records were set aside. */
  sync(): void {
    if (!this.unsynced || !statSync(this.path).isFile()) return;
    this.unsynced = false;
    for (const path of [this.path, dirname(this.path)]) {
      const fd = openSync(path, 'r');
      fsyncSync(fd);
      closeSync(fd);
    }
  }

  close(): Promise<void> {
    return this.dead.close();
  }
}
