import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { Alarm } from '../../../base/alarm.ts';
import { inodeOf, streamName } from '../../../base/disk/stream-name.ts';
import { reason, Trouble } from '../../../base/errors.ts';
import { statePath } from '../../../base/paths.ts';
import type { Report } from '../../../base/report.ts';
import type { Emit, Source } from '../../../delivery/contracts.ts';
import { filesOfState, StateFile } from '../../../delivery/state-file.ts';
import type { DiskFile } from '../../../input/finding/disk-file.ts';
import { whyNotText } from '../../../reading/decode/not-text.ts';
import type { Batch } from '../../../records/batch.ts';
import { originLabel } from '../../../records/kernels/wrap-lines.ts';
import { ChunkReader, type ReaderOptions } from '../chunk-reader.ts';
import { Content } from '../content.ts';
import { bears, HEAD_BYTES, printOf } from '../fingerprint.ts';
import { isBufferOrStore } from '../own-files.ts';
import {
  type Disposal,
  type Entry,
  isSame,
  type Position,
  SPOOL_STATE,
  SpoolProgress,
  type SpoolState,
} from './spool-state.ts';
import { WaitingFiles, type WaitingOptions } from './waiting-files.ts';

const SCAN_MS = 250;

export interface SpoolOptions extends WaitingOptions, Disposal, ReaderOptions {
  once: boolean;
  dryRun: boolean;
  state: string | undefined;
}

/** Records of a file, up to the offset `end`. */
interface Reading {
  batch: Batch;
  entry: Entry;
  end: number;
}

/** Locks and loads the folder's state. */
export async function openSpool(options: SpoolOptions, report: Report): Promise<Source<Position>> {
  const { folder, dryRun } = options;
  if (!statSync(folder).isDirectory()) throw new Trouble(`${folder} is not a folder. For one file, use logkit tail.`);
  const waiting = new WaitingFiles(options, report);
  const name = createHash('sha1').update(realpathSync(folder)).digest('hex').slice(0, 16);
  const state = new StateFile<SpoolState>(options.state ?? statePath(`spool-${name}.state`), SPOOL_STATE, report);
  const { data } = dryRun ? state.load() : await state.open();
  return new Spool(waiting, new SpoolProgress(state, data, options, report), state, options, report);
}

/** Reads the files of a folder one after another. */
class Spool implements Source<Position> {
  readonly bounded: boolean;
  readonly progress: SpoolProgress | undefined;
  private readonly stateFiles: string[];
  private readonly chunks: ChunkReader;
  /** The sizes of the files that are yet to be read to their end, by path. */
  private readonly unread = new Map<string, number>();
  /** Files that could not be read, as they were then. They are tried again when they change. */
  private readonly refused = new Map<string, string>();

  constructor(
    private readonly waiting: WaitingFiles,
    private readonly positions: SpoolProgress,
    private readonly state: StateFile<SpoolState>,
    private readonly options: SpoolOptions,
    private readonly report: Report,
  ) {
    this.bounded = options.once || options.dryRun;
    this.progress = options.dryRun ? undefined : positions;
    this.stateFiles = filesOfState(state.path);
    this.chunks = new ChunkReader(options, report);
    report.backlog = () =>
      [...this.unread].reduce(
        (sum, [path, size]) => sum + Math.max(0, size - (positions.entries.get(path)?.read ?? 0)),
        0,
      );
  }

  async run(emit: Emit, stop: AbortSignal): Promise<void> {
    const alarm = new Alarm();
    stop.addEventListener('abort', alarm.ring);
    let lastScanAt: number | undefined;
    while (!stop.aborted) {
      const startedAt = performance.now();
      this.progress?.reclaimGrown();
      const { ready, young, present } = this.waiting.scan((file) => this.wants(file));
      const scanTime = performance.now() - startedAt;
      lastScanAt ??= performance.now() + this.options.settle;
      this.positions.prune(present);
      for (const path of this.refused.keys()) if (!present.has(path)) this.forgive(path);
      this.unread.clear();
      for (const { path, size } of [...ready, ...young]) this.unread.set(path, size);
      for (const file of ready) if (!stop.aborted) await this.consume(file, emit, stop);
      if (this.bounded && (young.length === 0 || startedAt >= lastScanAt)) {
        for (const { path } of young) this.report.warn(`${path} is still being written; it is left for the next run`);
        return;
      }
      if (ready.length === 0 && !stop.aborted) await alarm.wait(Math.max(SCAN_MS, 20 * scanTime));
    }
  }

  async close(): Promise<void> {
    await Promise.resolve(this.progress?.end()).finally(() => this.state.close());
  }

  private wants(file: DiskFile): boolean {
    if (this.stateFiles.includes(file.path) || isBufferOrStore(file.path)) return false;
    if (this.refused.get(file.path) === versionOf(file)) return false;
    const entry = this.positions.entries.get(file.path);
    if (!entry || !isSame(entry, file)) return true;
    // One that an earlier run delivered and could not remove gets another try.
    return entry.phase === 'idle' && !(entry.done && this.options.done === 'keep');
  }

  private async consume(file: DiskFile, emit: Emit, stop: AbortSignal): Promise<void> {
    for await (const { batch, entry, end } of this.readings(file)) {
      entry.read = end;
      await emit(batch);
      if (stop.aborted) return;
    }
    this.unread.delete(file.path);
  }

  private forgive(path: string): void {
    this.refused.delete(path);
    this.report.problems.delete(path);
  }

  /** A bad file is named and left where it is. */
  private async *readings(file: DiskFile): AsyncGenerator<Reading> {
    let content: Content | undefined;
    let entry: Entry | undefined;
    try {
      content = Content.open(file);
      if (!content || content.stat().stamp !== file.stamp) return;
      entry = await this.entryOf(file, content);
      this.positions.entries.set(file.path, entry);
      this.positions.active.add(entry);
      yield* this.read(entry, content);
      if (content.broken) throw new Error(`it is a damaged archive (${content.broken})`);
      entry.phase = 'whole';
      this.forgive(file.path);
      if (this.options.dryRun) this.report.warn(`would ${this.options.done} ${file.path}`);
    } catch (error) {
      if (entry) entry.phase = 'idle';
      this.refused.set(file.path, versionOf(file));
      const problem = `cannot read ${file.path}: ${reason(error)}. It is left where it is.`;
      this.report.flag(problem);
      this.report.problems.set(file.path, problem);
    } finally {
      content?.close();
    }
  }

  /** The entry with which to go on in a file that was started before, or a new one. */
  private async entryOf(file: DiskFile, content: Content): Promise<Entry> {
    const head = await content.read(0, HEAD_BYTES);
    const problem = whyNotText(head, this.options.encoding);
    if (problem) throw new Error(problem.replace('logkit tail ', ''));
    const start = { stamp: file.stamp, head: printOf(head, 0), done: false, phase: 'reading' } as const;
    const inode = inodeOf(file.key);
    const old = this.positions.entries.get(file.path);
    if (old?.inode === inode && (await bears(content, old.head)) && (await bears(content, old.anchor)))
      return Object.assign(old, start);
    const inUse = (name: string) =>
      name === old?.stream || [...this.positions.active].some(({ stream }) => stream === name);
    const stream = streamName(file.key, head, old || statSync(file.path).nlink > 1 ? inUse : undefined);
    return { path: file.path, inode, stream, anchor: printOf(Buffer.alloc(0), 0), saved: 0, read: 0, ...start };
  }

  private async *read(entry: Entry, content: Content): AsyncGenerator<Reading> {
    const label = originLabel(this.options.fileKey, entry.path, entry.stream);
    const judge = (_: Buffer, atEnd: boolean) => ({ label, final: atEnd, whole: atEnd && !content.broken });
    for (;;) {
      const offset = entry.read;
      const { batch, size, used, skipped, anchor } = (await this.chunks.read(
        content,
        { file: entry.path, offset },
        judge,
      ))!;
      if (size === 0) return;
      if (skipped > 0) this.report.warnOnce(`${entry.path}: skipped a hole of NUL bytes`);
      if (anchor[1] >= entry.anchor[1]) entry.anchor = anchor;
      yield { batch, entry, end: offset + (used || size) };
    }
  }
}

const versionOf = ({ key, stamp, ctime }: DiskFile) => `${key} ${stamp} ${ctime}`;
