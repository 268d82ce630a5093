import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Alarm } from '../../base/alarm.ts';
import { describeExit, exitOf, signalGroup, tether } from '../../base/child-process.ts';
import type { Report } from '../../base/report.ts';
import { formatDuration } from '../../base/units.ts';
import type { Zone } from '../../base/zone.ts';
import type { Sink } from '../../delivery/contracts.ts';
import { SinkDriver } from '../../delivery/sinks/driver.ts';
import { type Answer, DELIVERED } from '../../delivery/sinks/sender.ts';
import type { Template } from '../../language/template.ts';
import { Event } from '../../reading/event.ts';
import type { Batch } from '../../records/batch.ts';

const USUAL_WAIT_MS = 10_000;

export interface ExecSinkOptions {
  command: readonly string[];
  value: Template | undefined;
  tz: Zone;
  every: number | undefined;
  maxSize: number;
  timeout: number;
  retryFor: number | undefined;
}

/** The input of one run of the command. */
interface Load {
  chunks: Buffer[];
  size: number;
  since: number;
}

/** Gathers records, and runs a command on each load. They are durable once it has exited 0. */
export class ExecSink implements Sink {
  private load: Load | undefined;
  private bounded = false;
  private ended = false;
  private readonly changed = new Alarm();
  private readonly cursor: Event;
  private readonly driver: SinkDriver<Load>;

  constructor(
    private readonly options: ExecSinkOptions,
    private readonly report: Report,
  ) {
    this.cursor = new Event({ zone: options.tz }, report);
    const limits = { bytes: 1, items: 1, undelivered: 1 };
    const sender = { limits, sizeOf: ({ size }: Load) => size, send: ([load]: Load[]) => this.run(load!) };
    this.driver = new SinkDriver(sender, { command: 'to-exec', retryFor: options.retryFor }, report);
  }

  async write(batch: Batch): Promise<void> {
    const bytes = this.render(batch);
    this.load ??= { chunks: [], size: 0, since: performance.now() };
    this.load.chunks.push(bytes);
    this.load.size += bytes.length;
    if (this.load.size >= this.options.maxSize) await this.dispatch();
  }

  async flush(): Promise<void> {
    const { load } = this;
    const left = () =>
      load!.since +
      (this.options.every ?? (this.bounded ? Number.POSITIVE_INFINITY : USUAL_WAIT_MS)) -
      performance.now();
    while (load && load === this.load && !this.ended && left() > 0) await this.changed.wait(left());
    if (load === this.load) await this.dispatch();
    await this.driver.flush();
  }

  bound(): void {
    this.bounded = true;
  }

  end(): void {
    this.ended = true;
    this.changed.ring();
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  private render(batch: Batch): Buffer {
    const { value, tz } = this.options;
    if (!value) return Buffer.from(batch.bytes);
    let text = '';
    for (const record = this.cursor.open(batch); record.next(); ) {
      const line = value.render(record, tz);
      if (line === undefined) this.report.warnOnce(value.explain(record, tz));
      text += `${line ?? value.renderLoosely(record, tz)}\n`;
    }
    return Buffer.from(text);
  }

  private dispatch(): Promise<void> {
    const { load } = this;
    this.load = undefined;
    this.changed.ring();
    return this.driver.post([[undefined, load ? [load] : []]], load?.size ?? 0);
  }

  private async run({ chunks }: Load): Promise<Answer> {
    const { command, timeout, retryFor } = this.options;
    const [program = '', ...words] = command;
    const input = namelessFile(chunks);
    const child = spawn(program, words, { stdio: [input, 'inherit', 'inherit'], detached: true });
    closeSync(input);
    const dismiss = tether(child);
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      signalGroup(child, 'SIGKILL');
    }, timeout);
    const exit = await exitOf(child, program).finally(() => clearTimeout(timer));
    dismiss();
    if (exit === 0) return DELIVERED;
    const why = `${program} ${late ? `was still running after the --timeout of ${formatDuration(timeout)}` : describeExit(exit)}`;
    return retryFor === undefined
      ? { kind: 'fatal', why: `${why}, so its records are not confirmed` }
      : { kind: 'retry', why };
  }
}

/** Through a pipe, a command would take the input as complete if we were killed half-way, and send half an alert. */
function namelessFile(chunks: readonly Buffer[]): number {
  const path = join(tmpdir(), `logkit-${randomUUID()}`);
  const [writing, reading] = [openSync(path, 'wx', 0o600), openSync(path, 'r')];
  unlinkSync(path);
  try {
    for (const chunk of chunks) writeFileSync(writing, chunk);
  } catch (error) {
    throw Object.assign(error as Error, { path: tmpdir() });
  } finally {
    closeSync(writing);
  }
  return reading;
}
