import { writeSync } from 'node:fs';
import { runawayMessage } from './regex.ts';
import { harmless } from './text.ts';

function toStderr(line: string): void {
  try {
    writeSync(2, `${line}\n`);
  } catch {
    // With stderr closed or full there is nobody left to tell; the exit status still does.
  }
}

/** Everything a command says beside its data: messages, counts and the exit status. */
export class Report {
  /** 0: all done. 1: finished, but look. */
  status: 0 | 1 = 0;
  readonly counts = new Map<string, number>([
    ['in', 0],
    ['out', 0],
    ['dropped', 0],
  ]);
  private readonly said = new Set<string>();

  constructor(
    readonly name: string,
    readonly verbose = false,
    private readonly print: (line: string) => void = toStderr,
  ) {}

  warn(message: string): void {
    this.print(`${this.name}: ${harmless(message)}`);
  }

  /** Warns the first time that it sees `key`. Of more than 10,000 keys, the old ones may warn again. */
  warnOnce(key: string, message = key): void {
    if (this.said.has(key)) return;
    if (this.said.size >= 10_000) this.said.clear();
    this.said.add(key);
    this.warn(message);
  }

  /** Warns once for `key`, and makes the exit status 1. */
  alert(key: string, message = key): void {
    this.status = 1;
    this.warnOnce(key, message);
  }

  /** Alerts that a user's pattern ran out of time on one record. `fate` says what became of that: "is kept". */
  runaway(patterns: readonly string[], fate: string): void {
    this.alert(runawayMessage(patterns, fate));
  }

  /** Said only under `--verbose`. */
  note(message: string): void {
    if (this.verbose) this.warn(message);
  }

  count(name: string, amount = 1): void {
    if (amount !== 0) this.counts.set(name, (this.counts.get(name) ?? 0) + amount);
  }

  noteCounts(): void {
    this.note([...this.counts].map(([name, count]) => `${name} ${count}`).join(', '));
  }
}

/** Hands each warning to a function, for a thread or a process that speaks through another. */
export class RelayedReport extends Report {
  constructor(private readonly relay: (warning: string) => void) {
    super('');
  }

  override warn(message: string): void {
    this.relay(harmless(message));
  }
}

/** For a trial reading, whose findings the real one will report. */
export const unheard = (): Report => new RelayedReport(() => {});
