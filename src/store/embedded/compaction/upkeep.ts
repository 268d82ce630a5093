import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { lstat, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Alarm } from '../../../base/alarm.ts';
import { startWorker } from '../../../base/child-process.ts';
import { reason } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { MiB } from '../../../base/units.ts';
import { ALL_TIME } from '../../store.ts';
import { filesAmong, HOUR, namesIn, type Partition, partitionsOf, TEMPORARY, tableOf } from '../layout.ts';
import { isClosed, nextMerge, type Occasion, rawOf, unindexed } from './plan.ts';

export interface Job {
  source: string;
  partitions: Partition[];
  occasion: Occasion;
}

export interface News {
  warning?: string;
  failure?: string;
  /** Trying again would not help. */
  lasting?: boolean;
}

const LOOK_MS = 2000;
const AFTER_FAILURE_MS = 60_000;
/** One pass indexes about this much that earlier writers left, so that merging and ending do not wait long. */
const BACKLOG_RAW = 512 * MiB;
const NICENESS = 10;
const STOPS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Deletes what a killed process left half written, once it is so old that no living one can own it, and stray indexes. */
export async function removeLeftovers(folder: string, names: readonly string[]): Promise<void> {
  for (const path of names.filter((name) => name.startsWith(TEMPORARY)).map((name) => join(folder, name))) {
    const stats = await lstat(path).catch(() => undefined);
    if (stats && stats.mtimeMs < Date.now() - HOUR) await rm(path, { recursive: true, force: true });
  }
  for (const name of names) {
    const table = tableOf(name);
    if (table && !existsSync(join(folder, table))) await rm(join(folder, name), { force: true });
  }
}

/**
 * Has a source compacted while it is written to. The work is done by a child process of low priority, so the writer
 * never waits for it, never loads DuckDB, and outlives its failures.
 */
export class Upkeep {
  /** The partitions that may still need merging, by their start. */
  private readonly open = new Map<number, Partition>();
  /** The starts of those among them that only earlier writers wrote to. */
  private readonly inherited = new Set<number>();
  private readonly alarm = new Alarm();
  private readonly done: Promise<void>;
  private state: 'running' | 'settling' | 'ended' = 'running';
  private swept = false;
  private child: ChildProcess | undefined;

  constructor(
    private readonly source: string,
    private readonly report: Report,
  ) {
    this.done = this.run();
  }

  wrote(partition: Partition): void {
    this.inherited.delete(partition.start);
    this.keep(partition);
  }

  /** Resolves after one last pass. */
  settle(): Promise<void> {
    if (this.state === 'running') this.state = 'settling';
    this.alarm.ring();
    return this.done;
  }

  stop(): Promise<void> {
    this.state = 'ended';
    this.child?.kill('SIGKILL');
    return this.settle();
  }

  private keep(partition: Partition): void {
    this.open.set(partition.start, partition);
  }

  private async run(): Promise<void> {
    for (let pause = LOOK_MS; ; ) {
      await this.alarm.until(() => this.state !== 'running', pause);
      const occasion = this.state;
      if (occasion === 'ended') return;
      const { failure, lasting } = await this.pass(occasion).catch((error): News => ({ failure: reason(error) }));
      if (failure) this.report.warnOnce(`the events are stored, but not compacted: ${failure}`);
      if (lasting || occasion === 'settling') return;
      pause = failure ? AFTER_FAILURE_MS : LOOK_MS;
    }
  }

  private async pass(occasion: Occasion): Promise<News> {
    // Earlier writers may have been killed, or have ended before their last hour did.
    if (!this.swept) {
      for (const partition of await partitionsOf(this.source, ALL_TIME)) {
        if (!this.open.has(partition.start)) this.inherited.add(partition.start);
        this.keep(partition);
      }
      await removeLeftovers(this.source, await namesIn(this.source));
      this.swept = true;
    }
    const partitions: Partition[] = [];
    let backlog = 0;
    for (const partition of [...this.open.values()].sort((a, b) => b.start - a.start)) {
      const isInherited = this.inherited.has(partition.start);
      if (isInherited && backlog >= BACKLOG_RAW) continue;
      this.open.delete(partition.start);
      const names = await namesIn(partition.path);
      const files = filesAmong(partition, names);
      await removeLeftovers(partition.path, names);
      const tables = unindexed(partition, files, occasion, Date.now());
      if (isInherited) backlog += rawOf(tables);
      if (tables.length > 0 || nextMerge(partition, files, occasion, Date.now()).length > 0) partitions.push(partition);
      if (isClosed(partition, files, Date.now())) this.inherited.delete(partition.start);
      else this.keep(partition);
    }
    if (partitions.length === 0 || this.state === 'ended') return {};
    const news = await this.delegate({ source: this.source, partitions, occasion });
    if (news.failure) for (const partition of partitions) this.keep(partition);
    return news;
  }

  private async delegate(job: Job): Promise<News> {
    const child = startWorker('compact', { niceness: NICENESS, stderr: 'ignore' });
    this.child = child;
    let outcome: News | undefined;
    child.on('message', (news: News) => {
      if (news.warning) this.report.alert(news.warning);
      else outcome = news;
    });
    child.send(job, () => {});
    const [status, signal] = await once(child, 'close');
    // A signal to the whole pipeline reaches the child too, and means that nobody wants to wait for another.
    if (STOPS.includes(signal) && this.state === 'settling') return { lasting: true };
    if (this.state === 'ended' || STOPS.includes(signal)) return {};
    return outcome ?? { failure: `its process ended with ${signal ?? `status ${status}`}` };
  }
}
