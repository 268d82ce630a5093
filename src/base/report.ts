import { writeSync } from 'node:fs';
import { runawayMessage } from './regex.ts';
import { harmless } from './text.ts';
import type { Finding, Vitals } from './vitals.ts';

/** The most problems of one command that its vitals name. */
const MAX_PROBLEMS = 20;

export function toStderr(line: string): void {
  try {
    writeSync(2, `${line}\n`);
  } catch {
    // With stderr closed or full there is nobody left to tell; the exit status still does.
  }
}

/** Everything a command says beside its data: messages, counts, its health and the exit status. */
export class Report {
  /** 0: all done. 1: finished, but look. */
  status: 0 | 1 = 0;
  readonly counts = new Map<string, number>([
    ['in', 0],
    ['out', 0],
    ['dropped', 0],
  ]);
  /** What is wrong now, by a key of the command's choosing. The pipeline is unhealthy until the entry is deleted. */
  readonly problems = new Map<string, string>();
  /** The reports of the commands that this one runs in its own process. */
  readonly parts: Report[] = [];
  /** These four are described in `Vitals`. */
  readonly deadLetters = new Set<string>();
  outage: Finding | undefined;
  backlog: (() => number) | undefined;
  state: string | undefined;
  /** Where the command sends records. Pipelines can share a dead-letter file, and this tells their letters apart. */
  destination: string | undefined;
  private incident: Finding | undefined;
  private readonly heard = new Map<string, Vitals>();
  private readonly id = Math.random().toString(36).slice(2);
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

  /** Warns once for `key`, and makes the exit status 1. The pipeline counts as unhealthy for a while afterwards. */
  alert(key: string, message = key): void {
    this.incident = { message, at: Date.now() };
    this.flag(key, message);
  }

  /** As `alert`, for a condition that can be mended, and whose end the pipeline's health learns in another way. */
  flag(key: string, message = key): void {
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

  /** Takes the vitals of later commands, which run in other processes. */
  hear(others: readonly Vitals[]): void {
    for (const vitals of others) this.heard.set(vitals.id, vitals);
  }

  /** The commands that were heard from have ended. Their counts become ours, and their troubles are over. */
  bury(ids: Iterable<string>): void {
    for (const id of ids) {
      const vitals = this.heard.get(id);
      this.heard.delete(id);
      for (const [name, count] of Object.entries(vitals?.counts ?? {}))
        if (name !== 'in' && name !== 'out') this.count(name, count);
      for (const path of vitals?.deadLetters ?? []) this.deadLetters.add(path);
      if ((vitals?.incident?.at ?? 0) > (this.incident?.at ?? 0)) this.incident = vitals?.incident;
    }
  }

  /** Those of this command, of its parts, and of the commands that it has heard from. */
  vitals(): Vitals[] {
    const { id, outage, incident, state } = this;
    const own = {
      ...{ id, command: this.name.replace(/^logkit /, ''), at: Date.now(), outage, incident, state },
      counts: Object.fromEntries(this.counts),
      problems: [...this.problems.values()].slice(0, MAX_PROBLEMS),
      deadLetters: [...this.deadLetters],
      backlog: this.backlog?.(),
    };
    return [own, ...this.parts.flatMap((part) => part.vitals()), ...this.heard.values()];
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
