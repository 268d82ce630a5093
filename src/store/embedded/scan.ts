// Reads partitions in order of time, by merging their files a piece at a time.
import type { Scan, StoredRows } from '../store.ts';
import {
  filesOf,
  GROUP_RAW,
  overlaps,
  PARTITIONS_AT_ONCE,
  type Partition,
  type StoreFile,
  Vanished,
  withFiles,
} from './layout.ts';
import { batchesOf, compare, type Place, type Row } from './lines.ts';
import { type Group, inRange, narrowedBy, type Reader, type Where } from './reader.ts';
import { readSegment } from './segment.ts';
import { lookUp, type Needs, needsOf } from './words/index-file.ts';

/** A file, as it is being read. */
interface Run {
  /** None of the rows still to come is before this. Undefined once there are no more. */
  edge: Place | undefined;
  next(): Promise<Row[]>;
}

export class Scanner {
  private readonly sign: number;
  private readonly where: Where;
  private readonly narrows: boolean;
  private readonly needs: Needs;
  /** Whether the latest group had no wanted row. The next ones are then probed together before any is fetched. */
  private barren = false;
  private readonly order = (a: Place, b: Place) => this.sign * compare(a, b);

  constructor(
    private readonly reader: Reader,
    private readonly scan: Scan,
  ) {
    this.sign = scan.order === 'oldest' ? 1 : -1;
    const { terms, values } = narrowedBy(scan);
    this.where = { terms: [...inRange(scan.range), ...terms], values };
    this.needs = needsOf(scan);
    this.narrows = terms.length > 0;
  }

  /** Takes the partitions in the order of the scan. */
  async *read(partitions: readonly Partition[]): AsyncGenerator<StoredRows> {
    let lacking = new Set<string>();
    for (let at = 0, probedTo = 0; at < partitions.length; at++) {
      if (this.narrows && this.barren && at >= probedTo) {
        probedTo = at + PARTITIONS_AT_ONCE;
        const files = await withFiles(partitions.slice(at, probedTo), (listed) => {
          const small = listed.filter(
            (file) => file.kind === 'table' && file.raw <= GROUP_RAW && this.lookUp(file)?.groups.length !== 0,
          );
          return this.reader.lacking(small, this.where, this.scan.signal);
        });
        lacking = new Set(files.map(({ path }) => path));
      }
      yield* this.partition(partitions[at]!, lacking);
    }
  }

  /** If a file vanishes, it lists the partition again and goes on after the last row that it gave. */
  private async *partition(partition: Partition, lacking: Set<string>): AsyncGenerator<StoredRows> {
    let given: Place | undefined;
    const isNew = (row: Row) => {
      if (given && this.order(row, given) <= 0) return false;
      given = row;
      return true;
    };
    for (;;) {
      const rest = given && (this.sign > 0 ? { since: given.time } : { until: given.time + 1 });
      const range = { ...this.scan.range, ...rest };
      const files = await filesOf(partition);
      if (files.length === 0) this.reader.checkStillThere(partition);
      const runs = files
        .filter((file) => overlaps(file, range) && !lacking.has(file.path))
        .map((file) => (file.kind === 'table' ? this.table(file, range) : this.segment(file)));
      try {
        for await (const rows of this.merge(runs)) yield* batchesOf(rows.filter(isNew));
        return;
      } catch (error) {
        if (!(error instanceof Vanished)) throw error;
      }
    }
  }

  private async *merge(runs: Run[]): AsyncGenerator<Row[]> {
    const nearest = () => {
      let best: Run | undefined;
      for (const run of runs) if (run.edge && (!best || this.order(run.edge, best.edge!) < 0)) best = run;
      return best;
    };
    let pool: Row[] = [];
    for (let run = nearest(); run; ) {
      // Reading as much again as waits in the pool keeps the sorting linear when many files overlap.
      const pieces = [pool];
      for (let wanted = Math.max(1, pool.length / 2); run && wanted > 0; run = nearest()) {
        this.scan.signal?.throwIfAborted();
        const rows = await run.next();
        pieces.push(this.sign > 0 ? rows : rows.reverse());
        wanted -= rows.length;
      }
      pool = ([] as Row[]).concat(...pieces).sort(this.order);
      const edge = run?.edge;
      const waiting = edge ? pool.findIndex((row) => this.order(row, edge) > 0) : -1;
      yield pool.splice(0, waiting < 0 ? pool.length : waiting);
    }
  }

  private lookUp(table: StoreFile) {
    return lookUp(table, this.needs, this.reader.report);
  }

  private edgeOf({ first, last }: { first: number; last: number }): Place {
    return { time: this.sign > 0 ? first : last, stream: -this.sign * Number.MAX_VALUE, position: 0, digest: 0 };
  }

  private segment(file: StoreFile): Run {
    const { since, until } = this.scan.range;
    const run: Run = {
      edge: this.edgeOf(file),
      next: async () => {
        run.edge = undefined;
        return (await readSegment(file, this.reader.report)).filter(({ time }) => time >= since && time < until);
      },
    };
    return run;
  }

  private table(file: StoreFile, range: Scan['range']): Run {
    const { reader, where } = this;
    const { signal } = this.scan;
    let groups: Group[] | undefined;
    let probed = !this.narrows;
    let ahead: Promise<Row[]> | undefined;
    const run: Run = {
      edge: this.edgeOf(file),
      next: async () => {
        const started = groups !== undefined;
        const found = started ? undefined : this.lookUp(file);
        // What the index leaves is not probed, if it is little. A table of which it leaves nothing is not even opened.
        if (found) probed = 2 * found.groups.length <= found.of;
        if (found?.groups.length && !(await reader.isSound(file))) groups = [];
        groups ??= (found?.groups ?? (await reader.groups(file, signal)))
          .filter((group) => overlaps(group, range))
          .sort((a, b) => this.sign * (a.from - b.from));
        if (this.barren && !probed && !ahead && groups.length > 1) {
          groups = await reader.probe(file, groups, where, signal);
          probed = true;
        }
        const group = groups.shift();
        const rows = group ? (await (ahead ?? reader.rows(file, group, where, signal))).sort(compare) : [];
        // A word that is rare in one table is likely to be rare in the next.
        this.barren = rows.length === 0 || (this.barren && this.narrows && groups.length === 0);
        const next = groups[0];
        // A reader that wants a second group will probably want a third.
        ahead = next && started && !this.barren ? reader.rows(file, next, where, signal) : undefined;
        ahead?.catch(() => {});
        // The last row read is the nearer edge where many groups have the same time.
        const edges = next ? [this.edgeOf(next), ...rows.slice(this.sign > 0 ? -1 : 0).slice(0, 1)] : [];
        run.edge = edges.sort(this.order).at(-1);
        return rows;
      },
    };
    return run;
  }
}
