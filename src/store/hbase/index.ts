// The store in HBase: a table a source, through the REST gateway.

import type { Report } from '../../base/report.ts';
import { formatDuration, MiB } from '../../base/units.ts';
import { SinkDriver } from '../../delivery/sinks/driver.ts';
import { DELIVERED, type Retry } from '../../delivery/sinks/sender.ts';
import { keysOf } from '../row.ts';
import { ALL_TIME, type NewRows, type Scan, type SourceInfo, type Store, sourceName } from '../store.ts';
import { Gateway, Unavailable } from './gateway.ts';
import { type Cell, type Kind, MAX_RECORD_BYTES, rowKey, tableName } from './layout.ts';
import { readEvents } from './read.ts';
import { Table, ttlOf } from './table.ts';

const PUT_BYTES = MiB;
const PUTS_AT_ONCE = 3;
/** What a cell takes in a request beside its value. */
const CELL_OVERHEAD = 100;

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
  private readonly driver: SinkDriver<Cell, { source: string }>;
  private readonly prepared = new Map<string, Promise<void>>();
  private readonly ttls = new Map<string, string>();

  constructor(
    private readonly gateway: Gateway,
    private readonly report: Report,
    options: HBaseOptions,
  ) {
    this.location = gateway.url;
    const sender = {
      limits: { bytes: PUT_BYTES, undelivered: Number.POSITIVE_INFINITY, atOnce: PUTS_AT_ONCE },
      sizeOf: ({ value }: Cell) => value.length + CELL_OVERHEAD,
      // A put has one status for all its rows and fixed keys, so it is simply made again.
      send: async (cells: Cell[], { source }: { source: string }) =>
        (await unlessUnavailable(() => this.put(source, cells))) ?? DELIVERED,
    };
    this.driver = new SinkDriver(sender, { ...options, command: 'to-store' }, report);
  }

  bound(): void {
    this.driver.bound();
  }

  table(kind: Kind, source: string): Table {
    return new Table(this.gateway, tableName(this.gateway.address, kind, sourceName(source)));
  }

  async append(source: string, rows: readonly NewRows[]): Promise<void> {
    const cells: Cell[] = [];
    for (const part of rows) {
      for (const [number, key] of keysOf(part).entries()) {
        const [value, time] = [part.batch.line(number), part.times[number]!];
        if (value.length <= MAX_RECORD_BYTES) cells.push({ row: rowKey(time, key), value, time });
        else this.driver.setAside(value, 'it is over the 10 MB that a cell of HBase holds');
      }
    }
    // Order does not matter here, so the cells are shared among destinations that are written side by side.
    const share = Math.max(1000, Math.ceil(cells.length / PUTS_AT_ONCE));
    const shares = Array.from({ length: PUTS_AT_ONCE }, (_, at) => cells.slice(at * share, (at + 1) * share));
    await this.driver.post(
      shares.map((each) => [{ source }, each] as const),
      0,
    );
    await this.driver.flush();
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
    const setTtl = async () => {
      const family = await table.family();
      if (!family || family.TTL === ttl) return;
      this.report.warn(
        `setting the TTL of ${table.name} to ${formatDuration(ms)}, which takes it off line for a moment`,
      );
      await table.define({ ...family, TTL: ttl });
    };
    await this.driver.persist(() => unlessUnavailable(setTtl));
    this.ttls.set(source, ttl);
  }

  async close(): Promise<void> {
    this.gateway.close();
    await this.driver.close();
  }

  private async put(source: string, cells: Cell[]): Promise<void> {
    const table = this.table('events', source);
    if (!this.prepared.has(source)) this.prepared.set(source, table.prepare(this.ttls.get(source)));
    try {
      await this.prepared.get(source);
      await table.put(cells);
    } catch (error) {
      this.prepared.delete(source);
      throw error;
    }
  }
}

/** Does some work. If the gateway or HBase is away, it answers that the work should be tried again. */
async function unlessUnavailable(work: () => Promise<void>): Promise<Retry | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    return {
      kind: 'retry',
      why: error.message,
      routine: /TableNotEnabledException|already exists/i.test(error.message),
    };
  }
}
