// One table: its schema, puts and scans.
import { setTimeout as sleep } from 'node:timers/promises';
import { Trouble } from '../../base/errors.ts';
import { MiB } from '../../base/units.ts';
import { type Gateway, Unavailable } from './gateway.ts';
import { BUCKETS, type Cell, COLUMN, endRow, FAMILY, landmark, READY_ROW, VERSION } from './layout.ts';

/** How long a scan that has begun tries to go on. One that cannot begin fails sooner. */
const PATIENCE_MS = 10_000;
const FIRST_PATIENCE_MS = 1000;
const FIRST_PAGE = 32;
const MAX_PAGE = 1024;
const PAGE_BYTES = MiB / 2;
const MAX_TTL = 2 ** 31 - 2;
const COLUMN_64 = Buffer.from(COLUMN).toString('base64');

type Family = Record<string, string>;
interface CellSet {
  Row: { key: string; Cell: { $?: string }[] }[];
}

export type Entry = Pick<Cell, 'row' | 'value'>;

/** Rows of one bucket. `from` and `to` follow the bucket's byte; `to` is outside. */
export interface Span {
  readonly bucket: number;
  readonly from: Buffer;
  readonly to: Buffer;
  readonly keysOnly?: boolean;
  readonly signal?: AbortSignal | undefined;
}

export class Table {
  constructor(
    private readonly gateway: Gateway,
    readonly name: string,
  ) {}

  /** The settings of our column family. Undefined if there is no such table. */
  async family(): Promise<Family | undefined> {
    const answer = await this.gateway.ask<{ ColumnSchema?: Family[] }>('GET', `/${this.name}/schema`);
    const family = answer?.body?.ColumnSchema?.find(({ name }) => name === FAMILY);
    if (answer && !family)
      throw new Trouble(`the table ${this.name} has no column family '${FAMILY}'. Add it, or use another source.`);
    return family;
  }

  /** Makes the table if it is absent, and its end rows. */
  async prepare(ttl: string | undefined): Promise<void> {
    if (!(await this.family())) {
      const { namespace } = this.gateway.address;
      const spaces = namespace && (await this.gateway.ask<{ Namespace: string[] }>('GET', '/namespaces'));
      if (spaces && !spaces.body?.Namespace.includes(namespace))
        await this.gateway.ask('POST', `/namespaces/${namespace}`, '{}').catch((error: Error) => {
          // The gateway answers 403 if another writer was quicker.
          throw /already exists/i.test(error.message) ? new Unavailable(error.message) : error;
        });
      await this.define({ name: FAMILY, VERSIONS: '1', BLOOMFILTER: 'NONE', ...(ttl && { TTL: ttl }) });
    }
    await this.put(Array.from({ length: BUCKETS }, (_, bucket) => landmark(endRow(bucket))));
    await this.put([landmark(Buffer.from(READY_ROW))]);
  }

  /** On a table that exists, this takes it off line for a moment. Unlike PUT, POST keeps its other families. */
  async define(family: Family): Promise<void> {
    const schema = JSON.stringify({ name: this.name, ColumnSchema: [family] });
    if (!(await this.gateway.ask('POST', `/${this.name}/schema`, schema)))
      throw new Unavailable(`${this.gateway.url} could not set up the table ${this.name}`);
  }

  async drop(): Promise<boolean> {
    return (await this.gateway.ask('DELETE', `/${this.name}/schema`)) !== undefined;
  }

  async put(cells: readonly Cell[]): Promise<void> {
    const rows = cells.map(
      ({ row, value, time }) =>
        `{"key":"${row.toString('base64')}","Cell":[{"column":"${COLUMN_64}","timestamp":${time},"$":"${value.toString('base64')}"}]}`,
    );
    if (!(await this.gateway.ask('PUT', `/${this.name}/rows`, `{"Row":[${rows.join(',')}]}`)))
      throw new Unavailable(`the table ${this.name} has gone from ${this.gateway.url}`);
  }

  async get(row: string): Promise<Buffer | undefined> {
    const cell = (await this.gateway.ask<CellSet>('GET', `/${this.name}/${row}`))?.body?.Row[0]?.Cell[0];
    return cell && Buffer.from(cell.$ ?? '', 'base64');
  }

  /** Pages of rows, never empty. A scan that breaks off goes on from its last row, and throws if it cannot. */
  async *scan(span: Span): AsyncGenerator<Entry[]> {
    const inBucket = (rest: Buffer) => Buffer.concat([Buffer.of(span.bucket), rest]);
    let start = inBucket(span.from);
    const stop = inBucket(span.to);
    let patience = FIRST_PATIENCE_MS;
    let deadline: number | undefined;
    while (start.compare(stop) < 0) {
      try {
        for await (const page of this.pages(start, stop, span)) {
          start = Buffer.concat([page.at(-1)!.row, Buffer.of(0)]);
          [patience, deadline] = [PATIENCE_MS, undefined];
          yield page;
        }
        return;
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        deadline ??= performance.now() + patience;
        if (performance.now() > deadline)
          throw new Trouble(`${error.message}. The answer is not complete; check HBase and ask again.`);
        await sleep(300);
      }
    }
  }

  private async *pages(start: Buffer, stop: Buffer, { bucket, keysOnly, signal }: Span): AsyncGenerator<Entry[]> {
    const end = endRow(bucket);
    const past = Buffer.concat([end, Buffer.of(0)]);
    const range = (from: Buffer, to: Buffer) => ({
      startRow: from.toString('base64'),
      startRowInclusive: true,
      stopRow: to.toString('base64'),
      stopRowInclusive: false,
    });
    const ranges = { type: 'MultiRowRangeFilter', ranges: [range(start, stop), range(end, past)] };
    const filter = keysOnly
      ? { type: 'FilterList', op: 'MUST_PASS_ALL', filters: [ranges, { type: 'KeyOnlyFilter' }] }
      : ranges;
    const scanner = {
      startRow: start.toString('base64'),
      endRow: past.toString('base64'),
      column: [COLUMN_64],
      maxVersions: 1,
      caching: MAX_PAGE / 2,
      filter: JSON.stringify(filter),
    };
    const opened = await this.gateway.ask('PUT', `/${this.name}/scanner`, JSON.stringify(scanner), signal);
    if (!opened) return this.checkUnwritten();
    // Behind a proxy the gateway does not know its own address, so only the scanner's id is taken.
    const path = `/${this.name}/scanner/${opened.location?.split('/').pop()}`;
    try {
      for (let size = FIRST_PAGE; ; ) {
        const answer = await this.gateway.ask<CellSet>('GET', `${path}?c=${size}`, undefined, signal);
        const page = (answer?.body?.Row ?? []).map(({ key, Cell }) => ({
          row: Buffer.from(key, 'base64'),
          value: Buffer.from(Cell[0]?.$ ?? '', 'base64'),
        }));
        const last = page.at(-1)?.row.equals(end) ? page.pop() : undefined;
        if (last && !keysOnly) this.checkVersion(last.value);
        if (page.length > 0) yield page;
        if (last) return;
        if (page.length < size) return await this.checkUnwritten();
        const bytes = page.reduce((sum, { value }) => sum + value.length, 1);
        size = Math.min(MAX_PAGE, 8 * size, Math.ceil((PAGE_BYTES / bytes) * size));
      }
    } finally {
      // The region server lets go of a scanner after a minute in any case.
      await this.gateway.ask('DELETE', path).catch(() => {});
    }
  }

  /** A scan may end without its end row only in a table that was never written to. A get reports errors truly. */
  private async checkUnwritten(): Promise<void> {
    if (await this.get(READY_ROW)) throw new Unavailable(`a scan of ${this.name} at ${this.gateway.url} broke off`);
  }

  private checkVersion(value: Buffer): void {
    if (Number(/"version": ?(\d+)/.exec(value.toString())?.[1]) !== VERSION)
      throw new Trouble(`the table ${this.name} was written by a later logkit. Upgrade this one.`);
  }
}

/** A time to keep events, as HBase spells it. */
export const ttlOf = (ms: number): string => String(Math.min(MAX_TTL, Math.max(1, Math.ceil(ms / 1000))));
