// The store in HBase: a table a source, through the REST gateway.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../../base/report.ts';
import { formatDuration, MiB } from '../../base/units.ts';
import { DeadLetters } from '../../delivery/sinks/dead-letters.ts';
import { Outage } from '../../delivery/sinks/outage.ts';
import { keysOf } from '../row.ts';
import { ALL_TIME, type NewRows, type Scan, type SourceInfo, type Store, sourceName } from '../store.ts';
import { Gateway, Unavailable } from './gateway.ts';
import { type Cell, type Kind, MAX_RECORD_BYTES, rowKey, tableName } from './layout.ts';
import { readEvents } from './read.ts';
import { Table, ttlOf } from './table.ts';

const PUT_BYTES = MiB;
const PUTS_AT_ONCE = 3;

export interface HBaseOptions {
  /** How long a writer waits out an outage. */
  retryFor?: number | undefined;
  deadLetter?: string | undefined;
}

/** Nothing is asked of the gateway until the store is used. */
export function openHBaseStore(url: string, report: Report, options: HBaseOptions = {}): HBaseStore {
  return new HBaseStore(new Gateway(url), report, options);
}

export class HBaseStore implements Store {
  readonly remote = true;
  readonly location: string;
  readonly bound: () => void;
  private readonly outage: Outage;
  private readonly dead: DeadLetters;
  private readonly prepared = new Map<string, Promise<void>>();
  private readonly ttls = new Map<string, string>();

  constructor(
    private readonly gateway: Gateway,
    private readonly report: Report,
    { retryFor, deadLetter }: HBaseOptions,
  ) {
    this.location = gateway.url;
    this.outage = new Outage(report, retryFor);
    this.bound = this.outage.bound;
    this.dead = new DeadLetters(deadLetter, 'to-store', report);
  }

  table(kind: Kind, source: string): Table {
    return new Table(this.gateway, tableName(this.gateway.address, kind, sourceName(source)));
  }

  async append(source: string, rows: readonly NewRows[]): Promise<void> {
    const table = this.table('events', source);
    const puts = this.putsOf(rows);
    const work = async () => {
      for (const cells of puts) await this.persist(() => this.put(source, table, cells));
    };
    await Promise.all(Array.from({ length: PUTS_AT_ONCE }, work));
    await this.dead.sync();
  }

  scan(source: string, scan: Scan) {
    return readEvents(this.table('events', source), scan);
  }

  async names(): Promise<string[]> {
    const tables = (await this.gateway.ask<{ table?: { name: string }[] }>('GET', '/'))?.body?.table;
    if (!tables) throw this.gateway.stranger();
    const prefix = tableName(this.gateway.address, 'events', '');
    return tables.flatMap(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])).sort();
  }

  /** HBase can count rows, or find the oldest, only by reading them all. */
  async sources(): Promise<SourceInfo[]> {
    const sources = [];
    for (const name of await this.names()) {
      let last: number | undefined;
      for await (const { times } of this.scan(name, { range: ALL_TIME, order: 'newest' })) {
        last = times[0];
        break;
      }
      sources.push({ name, last });
    }
    return sources;
  }

  async drop(source: string): Promise<boolean> {
    this.prepared.delete(source);
    await this.table('windows', source).drop();
    return this.table('events', source).drop();
  }

  /** Each value is set once, so that two writers that disagree do not take the table off line in turns. */
  async retain(source: string, ms: number): Promise<void> {
    const [table, ttl] = [this.table('events', source), ttlOf(ms)];
    if (this.ttls.get(source) === ttl) return;
    await this.persist(async () => {
      const family = await table.family();
      if (!family || family.TTL === ttl) return;
      this.report.warn(
        `setting the TTL of ${table.name} to ${formatDuration(ms)}, which takes it off line for a moment`,
      );
      await table.define({ ...family, TTL: ttl });
    });
    this.ttls.set(source, ttl);
  }

  async close(): Promise<void> {
    this.gateway.close();
    await this.dead.close();
  }

  private *putsOf(rows: readonly NewRows[]): Generator<Cell[]> {
    let [cells, size] = [[] as Cell[], 0];
    for (const part of rows) {
      for (const [number, key] of keysOf(part).entries()) {
        const [value, time] = [part.batch.line(number), part.times[number]!];
        if (value.length > MAX_RECORD_BYTES) this.dead.add(value, 'it is over the 10 MB that a cell of HBase holds');
        else cells.push({ row: rowKey(time, key), value, time });
        size += value.length + 100;
        if (size < PUT_BYTES || cells.length === 0) continue;
        yield cells;
        [cells, size] = [[], 0];
      }
    }
    if (cells.length > 0) yield cells;
  }

  private async put(source: string, table: Table, cells: Cell[]): Promise<void> {
    if (!this.prepared.has(source)) this.prepared.set(source, table.prepare(this.ttls.get(source)));
    try {
      await this.prepared.get(source);
      await table.put(cells);
    } catch (error) {
      this.prepared.delete(source);
      throw error;
    }
  }

  /** A put has one status for all its rows and fixed keys, so it is simply made again. */
  private async persist(work: () => Promise<void>): Promise<void> {
    for (;;) {
      try {
        await work();
        return this.outage.succeeded();
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        const racing = /TableNotEnabledException|already exists/i.test(error.message);
        await sleep(this.outage.failed(error.message, racing), undefined, { signal: this.gateway.closed });
      }
    }
  }
}
