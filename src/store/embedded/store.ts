import { existsSync } from 'node:fs';
import { chmod, readFile, rename, rm, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { makeFolder, replaceFile, syncFolder } from '../../base/disk/durable.ts';
import { errorCode, reason, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import {
  ALL_TIME,
  type Arrivals,
  isSourceName,
  type NewRows,
  type Scan,
  type SourceInfo,
  type Store,
  type StoredRows,
  sourceName,
} from '../store.ts';
import { compact } from './compaction/compact.ts';
import { removeLeftovers, Upkeep } from './compaction/upkeep.ts';
import { countRows } from './counts.ts';
import { Engine } from './engine.ts';
import {
  filesOf,
  HOUR,
  indexPath,
  namesIn,
  nonce,
  PARTITIONS_AT_ONCE,
  partitionAt,
  partitionsOf,
  TEMPORARY,
} from './layout.ts';
import { Reader } from './reader.ts';
import { Scanner } from './scan.ts';
import { segmentsOf, writeSegment } from './segment.ts';
import { watchSource } from './watch.ts';

const VERSION = 1;
const MARKER = '.logkit-store';
const WRITES_AT_ONCE = 8;
const MOST_THREADS = 4;

const sizeOf = async (path: string) => (await stat(path).catch(() => undefined))?.size ?? 0;

/** A store in a folder: `SOURCE/HOUR/FILE`. It takes no locks; docs/store.md says why none are needed. */
export class EmbeddedStore implements Store {
  readonly remote = false;
  private readonly root: string;
  private readonly upkeeps = new Map<string, Upkeep>();
  private made: Promise<void> | undefined;
  private started: Promise<Reader> | undefined;

  private constructor(
    readonly location: string,
    private readonly report: Report,
  ) {
    this.root = resolve(location);
  }

  static async open(location: string, report: Report): Promise<EmbeddedStore> {
    const store = new EmbeddedStore(location, report);
    await store.exists();
    return store;
  }

  async append(source: string, rows: readonly NewRows[]): Promise<void> {
    const folder = this.folderOf(source);
    this.made ??= this.make();
    await this.made.catch((error) => {
      this.made = undefined;
      throw error;
    });
    const upkeep = this.upkeeps.get(source) ?? new Upkeep(folder, this.report);
    this.upkeeps.set(source, upkeep);
    const segments = segmentsOf(rows).values();
    const writeSome = async () => {
      for (const segment of segments) {
        const partition = partitionAt(folder, segment.first);
        await writeSegment(partition, segment);
        upkeep.wrote(partition);
      }
    };
    await Promise.all(Array.from({ length: WRITES_AT_ONCE }, writeSome));
  }

  async *scan(source: string, scan: Scan): AsyncGenerator<StoredRows> {
    const scanner = new Scanner(await this.reader(), scan);
    const partitions = await partitionsOf(this.folderOf(source), scan.range);
    yield* scanner.read(scan.order === 'newest' ? partitions.reverse() : partitions);
  }

  async counts(source: string, range: TimeRange, step: number, signal?: AbortSignal): Promise<Map<number, number>> {
    const reader = await this.reader();
    const counts = new Map<number, number>();
    for (const partitions = await partitionsOf(this.folderOf(source), range); partitions.length > 0; ) {
      for (const [start, rows] of await countRows(
        reader,
        partitions.splice(0, PARTITIONS_AT_ONCE),
        range,
        step,
        signal,
      ))
        counts.set(start, (counts.get(start) ?? 0) + rows);
    }
    return counts;
  }

  async watch(source: string): Promise<Arrivals> {
    return watchSource(this.folderOf(source), await this.reader());
  }

  async names(): Promise<string[]> {
    if (!(await this.exists())) return [];
    const names = (await namesIn(this.root)).filter(isSourceName);
    const entries = await Promise.all(names.map((name) => stat(join(this.root, name)).catch(() => undefined)));
    return names.filter((_, at) => entries[at]?.isDirectory());
  }

  async sources(): Promise<SourceInfo[]> {
    const sources = [];
    for (const name of await this.names()) {
      let [events, bytes] = [0, 0];
      let first: number | undefined;
      let last: number | undefined;
      for (const partition of await partitionsOf(this.folderOf(name), ALL_TIME)) {
        for (const file of await filesOf(partition)) {
          events += file.rows;
          bytes += file.kind === 'segment' ? file.raw : await sizeOf(file.path);
          if (file.indexed) bytes += await sizeOf(indexPath(file.path));
          first = Math.min(first ?? file.first, file.first);
          last = Math.max(last ?? file.last, file.last);
        }
      }
      sources.push({ name, events, bytes, first, last });
    }
    return sources;
  }

  async compact(source: string, signal?: AbortSignal): Promise<void> {
    const folder = this.folderOf(source);
    const partitions = await partitionsOf(folder, ALL_TIME);
    for (const path of [folder, ...partitions.map(({ path }) => path)])
      await removeLeftovers(path, await namesIn(path));
    await compact(folder, partitions, 'all', this.report, signal);
  }

  async drop(source: string): Promise<boolean> {
    if (!(await this.names()).includes(sourceName(source))) return false;
    await this.discard(this.folderOf(source));
    return true;
  }

  async retain(source: string, ms: number): Promise<void> {
    const expired = { ...ALL_TIME, until: Date.now() - ms - HOUR };
    for (const { path } of await partitionsOf(this.folderOf(source), expired)) await this.discard(path);
  }

  async settle(): Promise<void> {
    await Promise.all([...this.upkeeps.values()].map((upkeep) => upkeep.settle()));
    this.upkeeps.clear();
  }

  async close(): Promise<void> {
    await Promise.all([...this.upkeeps.values()].map((upkeep) => upkeep.stop()));
    await (await this.started?.catch(() => undefined))?.engine.close();
  }

  private folderOf(source: string): string {
    return join(this.root, sourceName(source));
  }

  private reader(): Promise<Reader> {
    this.started ??= Engine.start(Math.min(MOST_THREADS, availableParallelism())).then(
      (engine) => new Reader(engine, this.report),
    );
    return this.started;
  }

  /** Renaming first takes all of a folder from its readers and writers at once. */
  private async discard(folder: string): Promise<void> {
    const doomed = join(this.root, TEMPORARY + nonce());
    try {
      await rename(folder, doomed);
      await syncFolder(dirname(folder));
      await rm(doomed, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw new Trouble(`cannot delete ${folder}: ${reason(error)}`);
    }
  }

  /** Refuses a folder that is in other use, since dropping and retention delete things. */
  private async exists(): Promise<boolean> {
    const names = await namesIn(this.root);
    if (!names.includes(MARKER)) {
      if (names.every((name) => name.startsWith('.') || name === 'lost+found')) return false;
      throw new Trouble(`${this.location} is not a store, and is not empty. Give --store a new or empty folder.`);
    }
    const text = await readFile(join(this.root, MARKER), 'utf8');
    const version = Number(/"version":\s*(\d+)/.exec(text)?.[1]);
    if (version > VERSION)
      throw new Trouble(`${this.location} is a store of version ${version}, which needs a newer logkit`);
    if (version !== VERSION)
      throw new Trouble(`${join(this.location, MARKER)} is damaged. It should hold {"version":${VERSION}}`);
    return true;
  }

  private async make(): Promise<void> {
    try {
      if (await this.exists()) return await removeLeftovers(this.root, await namesIn(this.root));
      const isNew = !existsSync(this.root);
      await makeFolder(this.root);
      // Logs are often closed to other users, and storing them must not open them.
      if (isNew) await chmod(this.root, (await stat(this.root)).mode & ~0o007);
      // Several writers can start at once, so each prepares its own.
      const own = join(this.root, TEMPORARY + nonce());
      await replaceFile(own, `{"version":${VERSION}}\n`);
      await rename(own, join(this.root, MARKER));
      await syncFolder(this.root);
    } catch (error) {
      throw error instanceof Trouble ? error : new Trouble(`cannot make a store in ${this.location}: ${reason(error)}`);
    }
  }
}
