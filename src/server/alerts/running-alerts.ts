import { Latest } from '../../base/latest.ts';
import type { Report } from '../../base/report.ts';
import type { DataFile } from '../data.ts';
import { revisionOf } from '../revisions.ts';
import type { Settings } from '../settings.ts';
import type { WorkerPool } from '../workers/pool.ts';
import { RunningAlert } from './running-alert.ts';

/** Keeps each alert in the server's data running. */
export class RunningAlerts {
  readonly byId = new Map<string, RunningAlert>();
  private readonly adjusting = new Latest<void>(() => this.agree());
  private closed = false;

  constructor(
    private readonly file: DataFile,
    private readonly settings: Settings,
    private readonly pool: WorkerPool,
    private readonly report: Report,
  ) {}

  /** Makes what runs agree with the data. */
  adjust(): Promise<void> {
    return this.adjusting.offer();
  }

  close(): Promise<void> {
    this.closed = true;
    return this.adjust();
  }

  private async agree(): Promise<void> {
    const { alerts } = this.file.now;
    for (const [id, running] of this.byId) {
      const wanted = alerts.find((alert) => alert.id === id);
      if (!this.closed && wanted && revisionOf(wanted) === revisionOf(running.alert)) continue;
      await running.stop(!wanted);
      this.byId.delete(id);
    }
    for (const alert of this.closed ? [] : alerts)
      if (!this.byId.has(alert.id))
        this.byId.set(alert.id, new RunningAlert(alert, this.settings, this.pool, this.report));
  }
}
