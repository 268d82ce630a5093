import { closeSync, fdatasync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { errorCode } from '../base/errors.ts';
import { checksum } from './state-file.ts';

const VERSION = 1;

/** Which changes a state includes: those of the journal with this id, up to this number. */
export interface JournalPlace {
  id: string;
  number: number;
}

const journalPath = (state: string) => `${state}.journal`;

/** Read this before the state. A journal that is newer than the state may have dropped changes that it lacks. */
export function journalText(state: string): string {
  try {
    return readFileSync(journalPath(state), 'utf8');
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return '';
    throw error;
  }
}

/** The changes that follow a place, up to the first that is missing or damaged. */
export function changesAfter<Change>(place: JournalPlace | undefined, text: string): Change[] {
  const changes: Change[] = [];
  for (const line of place ? text.split('\n') : []) {
    const json = line.slice(line.indexOf(' ') + 1);
    if (line !== `${checksum(json)} ${json}`) break;
    const { version, id, number, change } = JSON.parse(json);
    if (version === VERSION && id === place!.id && number === place!.number + changes.length + 1) changes.push(change);
  }
  return changes;
}

/**
 * The changes to a state since it was last written whole, a line each in `STATE.journal`. A change outlives a kill
 * as soon as `append` returns. Losing the end of the journal only leaves an earlier state.
 */
export class Journal<Change> {
  private readonly id = Math.random().toString(36).slice(2);
  private number = 0;
  /** The lines that the state does not include yet. */
  private lines: string[] = [];
  private fd: number | undefined;
  /** Their length. */
  size = 0;

  constructor(private readonly state: string) {}

  get place(): JournalPlace {
    return { id: this.id, number: this.number };
  }

  append(change: Change): void {
    const json = JSON.stringify({ version: VERSION, id: this.id, number: ++this.number, change });
    const line = `${checksum(json)} ${json}\n`;
    this.lines.push(line);
    this.size += line.length;
    if (this.fd !== undefined) writeFileSync(this.fd, line);
  }

  /** Drops the changes that the state now includes. Until the first call, the journal of the last run is left alone. */
  trim({ number }: JournalPlace): void {
    const path = journalPath(this.state);
    this.lines = this.lines.slice(this.lines.length - (this.number - number));
    const text = this.lines.join('');
    this.size = text.length;
    this.close();
    this.fd = openSync(`${path}.tmp`, 'w', 0o644);
    writeFileSync(this.fd, text);
    renameSync(`${path}.tmp`, path);
  }

  /** Must not overlap `trim` or `close`. */
  async sync(): Promise<void> {
    if (this.fd !== undefined) await promisify(fdatasync)(this.fd);
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }
}
