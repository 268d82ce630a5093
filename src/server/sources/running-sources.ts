import { setTimeout as sleep } from 'node:timers/promises';
import { reason } from '../../base/errors.ts';
import { Latest } from '../../base/latest.ts';
import type { Report } from '../../base/report.ts';
import type { HealthRecord } from '../../delivery/health/record.ts';
import type { DataFile, SavedSource } from '../data.ts';
import type { Source } from '../shapes.ts';
import type { WorkerPool } from '../workers/pool.ts';
import type { News } from './pipeline.ts';

const MAX_NOTES = 10;
const RETRY_MS = { first: 1000, most: 60_000 };

interface Run {
  spec: SavedSource;
  stop: AbortController;
  ended: Promise<void>;
  status: Pick<Source, 'state' | 'problem' | 'notes'> & { record?: HealthRecord | undefined };
}

/** Keeps a pipeline running for each source in the server's data, and starts it again whenever it fails. */
export class RunningSources {
  private readonly runs = new Map<string, Run>();
  private readonly adjusting = new Latest<void>(() => this.agree());
  private closed = false;

  constructor(
    private readonly file: DataFile,
    private readonly pool: WorkerPool,
    private readonly report: Report,
  ) {}

  statusOf({ id }: SavedSource): Run['status'] {
    return this.runs.get(id)?.status ?? { state: 'running', notes: [] };
  }

  /** Makes what runs agree with the data. */
  adjust(): Promise<void> {
    return this.adjusting.offer();
  }

  close(): Promise<void> {
    this.closed = true;
    return this.adjust();
  }

  private async agree(): Promise<void> {
    const wanted = this.closed ? [] : this.file.now.sources.filter(({ paused, removed }) => !paused && !removed);
    const stale = [...this.runs.values()].filter(
      ({ spec }) => !wanted.some((other) => JSON.stringify(other) === JSON.stringify(spec)),
    );
    await Promise.all(stale.map((run) => this.stop(run)));
    for (const spec of wanted) if (!this.runs.has(spec.id)) this.start(spec);
  }

  private start(spec: SavedSource): void {
    const run: Omit<Run, 'ended'> = { spec, stop: new AbortController(), status: { state: 'running', notes: [] } };
    this.runs.set(spec.id, { ...run, ended: this.keepRunning(run) });
  }

  private async stop({ spec, stop, ended }: Run): Promise<void> {
    stop.abort();
    await ended;
    this.runs.delete(spec.id);
  }

  private async keepRunning({ spec, stop: { signal }, status }: Omit<Run, 'ended'>): Promise<void> {
    const note = (text: string) => {
      if (status.notes[0]?.text !== text) this.report.warn(`${spec.name}: ${text}`);
      const others = status.notes.filter((other) => other.text !== text);
      status.notes = [{ time: Date.now(), text }, ...others].slice(0, MAX_NOTES);
    };
    const hear = (piece: string) => {
      const { warning, record = status.record }: News = JSON.parse(piece);
      if (warning) note(warning);
      status.record = record;
    };
    for (let pause = RETRY_MS.first; !signal.aborted; pause = Math.min(2 * pause, RETRY_MS.most)) {
      const startedAt = Date.now();
      const recovery = setTimeout(() => Object.assign(status, { state: 'running', problem: undefined }), 3000);
      try {
        await this.pool.run('readSource', spec, { signal, drain: true, onPiece: hear });
      } catch (error) {
        if (error !== signal.reason) note(reason(error));
      }
      clearTimeout(recovery);
      Object.assign(status, { state: 'failing', record: undefined, problem: status.notes[0]?.text });
      if (Date.now() - startedAt > RETRY_MS.most) pause = RETRY_MS.first;
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
  }
}
