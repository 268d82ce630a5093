import type { Report } from '../../base/report.ts';
import type { Event } from '../event.ts';

/** Notices when files whose times name a zone are put in one order with files whose times name none. */
export class ZoneWatch {
  private zoned: string | undefined;
  private zoneless: string | undefined;

  constructor(private readonly report: Report) {}

  /** Give it one event with a time from each batch. */
  look(event: Event): void {
    const file = event.text('file');
    if (file === undefined || file === this.zoned || file === this.zoneless) return;
    if (event.assumesZone()) this.zoneless ??= file;
    else this.zoned ??= file;
    if (this.zoned === undefined || this.zoneless === undefined) return;
    const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
    this.report.warnOnce(
      `the times in ${this.zoneless} name no zone and are taken as ${zone}, while those in ${this.zoned} name theirs. ` +
        'If it was written in another, give --log-tz FILE=ZONE.',
    );
  }
}
