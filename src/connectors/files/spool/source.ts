import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { Alarm } from '../../../base/alarm.ts';
import { reason, Trouble } from '../../../base/errors.ts';
import { statePath } from '../../../base/paths.ts';
import type { Report } from '../../../base/report.ts';
import { KiB } from '../../../base/units.ts';
import type { Emit, Source } from '../../../delivery/contracts.ts';
import { filesOfState, StateFile } from '../../../delivery/state-file.ts';
import { type DiskFile, inodeOf } from '../../../input/finding/disk-file.ts';
import { streamName } from '../../../input/finding/stream-name.ts';
import { whyNotText } from '../../../reading/decode/not-text.ts';
import type { Batch } from '../../../records/batch.ts';
import { originLabel } from '../../../records/kernels/wrap-lines.ts';
import { Content } from '../content.ts';
import { ANCHOR_BYTES, bears, HEAD_BYTES, printOf } from '../fingerprint.ts';
import { LineCutter } from '../line-cutter.ts';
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

const CHUNK = 256 * KiB;
const SCAN_MS = 250;

export interface SpoolOptions extends WaitingOptions, Disposal {
  once: boolean;
  dryRun: boolean;
  state: string | undefined;
  encoding: string;
  maxLine: number;
  fileKey: string;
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
  private readonly cutter: LineCutter;
  private readonly room = Buffer.allocUnsafeSlow(CHUNK + ANCHOR_BYTES);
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
    this.cutter = new LineCutter(options.encoding, options.maxLine, report);
  }

  async run(emit: Emit, stop: AbortSignal): Promise<void> {
    const alarm = new Alarm();
    stop.addEventListener('abort', alarm.ring);
    let lastScanAt: number | undefined;
    while (!stop.aborted) {
      const startedAt = performance.now();
      const { ready, young, present } = this.waiting.scan((file) => this.wants(file));
      const scanTime = performance.now() - startedAt;
      lastScanAt ??= performance.now() + this.options.settle;
      this.positions.prune(present);
      for (const path of this.refused.keys()) if (!present.has(path)) this.refused.delete(path);
      for (const file of ready) if (!stop.aborted) await this.consume(file, emit, stop);
      if (this.bounded && (young.length === 0 || startedAt >= lastScanAt)) {
        for (const { path } of young) this.report.warn(`${path} is still being written; it is left for the next run`);
        return;
      }
      if (ready.length === 0 && !stop.aborted) await alarm.wait(Math.max(SCAN_MS, 20 * scanTime));
    }
  }

  close(): void {
    this.state.close();
  }

  private wants(file: DiskFile): boolean {
    if (this.stateFiles.includes(file.path)) return false;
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
      if (this.options.dryRun) this.report.warn(`would ${this.options.done} ${file.path}`);
    } catch (error) {
      if (entry) entry.phase = 'idle';
      this.refused.set(file.path, versionOf(file));
      this.report.alert(`cannot read ${file.path}: ${reason(error)}. It is left where it is.`);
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
    const { newline } = this.cutter;
    const label = originLabel(this.options.fileKey, entry.path, entry.stream);
    for (let length = CHUNK; ; ) {
      const offset = entry.read;
      const back = Math.min(offset, ANCHOR_BYTES);
      const all = await content.read(offset - back, back + length, this.room);
      const size = all.length - back;
      if (size <= 0) return;
      const atEnd = size < length;
      // The last line of a finished file is whole, with or without its newline.
      const open = atEnd && !content.broken && !all.subarray(-newline.length).equals(newline);
      const bytes = open ? Buffer.concat([all.subarray(back), newline]) : all.subarray(back);
      const before = all.subarray(0, back);
      const cut = this.cutter.cut({ file: entry.path, label, offset, bytes, before, atEnd, final: atEnd });
      if (cut.skipped) this.report.warnOnce(`${entry.path}: skipped a hole of NUL bytes`);
      const used = cut.used === 0 && atEnd ? size : Math.min(size, cut.used);
      length = used === 0 ? length * 4 : CHUNK;
      if (used === 0) continue;
      const start = Math.max(0, back + used - ANCHOR_BYTES);
      const anchor = printOf(all.subarray(start, back + used), offset - back + start);
      if (anchor[1] >= entry.anchor[1]) entry.anchor = anchor;
      yield { batch: cut.batch, entry, end: offset + used };
    }
  }
}

const versionOf = ({ key, stamp, ctime }: DiskFile) => `${key} ${stamp} ${ctime}`;
