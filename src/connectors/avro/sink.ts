import { setTimeout as sleep } from 'node:timers/promises';
import { connectionProblem, isUntrusted } from '../../base/credentials.ts';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { MiB } from '../../base/units.ts';
import type { Sink } from '../../delivery/contracts.ts';
import { Courier, requestEnd } from '../../delivery/sinks/driver.ts';
import { Outage } from '../../delivery/sinks/outage.ts';
import type { Batch } from '../../records/batch.ts';
import { eventsOf } from './events.ts';
import { AvroLink, type LinkOptions } from './link.ts';
import { type Address, formatAddress } from './protocol.ts';

const CALL_BYTES = 4 * MiB;
/** After this many calls in a row have been taken, a batch size that was halved is doubled again. */
const CALLS_TO_GROW = 100;
const LONGEST_REST_MS = 30_000;

export interface AvroSinkOptions extends LinkOptions {
  addresses: Address[];
  mode: 'failover' | 'balance';
  batchSize: number;
  retryFor?: number | undefined;
}

interface Collector {
  readonly address: Address;
  link?: AvroLink;
  /** How many events it is sent at a time. Flume refuses more than its channel's transactionCapacity. */
  batchSize: number;
  taken: number;
  failures: number;
  restsUntil: number;
  problem?: string | undefined;
}

/** Stands in for Flume's Avro sink, and for a group of them. */
export class AvroSink implements Sink {
  readonly remote = true;
  readonly bound: () => void;
  private readonly collectors: Collector[];
  private readonly outage: Outage;
  private readonly closing = new AbortController();
  private readonly courier = new Courier<Buffer>(MiB, (events) => this.deliver(events));
  private answered = false;

  constructor(
    private readonly options: AvroSinkOptions,
    private readonly report: Report,
  ) {
    const { addresses, batchSize, retryFor } = options;
    this.collectors = addresses.map((address) => ({ address, batchSize, taken: 0, failures: 0, restsUntil: 0 }));
    this.outage = new Outage(report, retryFor);
    this.bound = this.outage.bound;
  }

  write(batch: Batch): Promise<void> {
    return this.courier.post(eventsOf(batch), batch.bytes.length);
  }

  flush(): Promise<void> {
    return this.courier.flush();
  }

  close(): void {
    this.closing.abort();
    for (const { link } of this.collectors) link?.close();
  }

  private async deliver(events: Buffer[]): Promise<void> {
    const { signal } = this.closing;
    for (let from = 0; from < events.length; ) {
      const collector = this.choose();
      const end = requestEnd(events, from, collector.batchSize, CALL_BYTES);
      collector.problem = await this.send(collector, events.slice(from, end));
      signal.throwIfAborted();
      if (collector.problem === undefined) {
        from = end;
        this.succeeded(collector);
        continue;
      }
      collector.taken = 0;
      collector.restsUntil = performance.now() + Math.min(LONGEST_REST_MS, 1000 * 2 ** collector.failures++);
      if (this.collectors.every(({ problem }) => problem)) {
        const problems = this.collectors.map(({ problem }) => problem).join('; ');
        await sleep(this.outage.failed(problems), undefined, { signal });
      } else if (collector.failures === 1) this.report.warn(`${collector.problem}. Going on with the others.`);
    }
  }

  /** The first that is not resting after a failure. If all have failed, each has its turn. */
  private choose(): Collector {
    const { collectors } = this;
    const now = performance.now();
    const chosen =
      collectors.find(({ problem, restsUntil }) => !problem || restsUntil <= now) ??
      collectors.reduce((best, each) => (each.restsUntil < best.restsUntil ? each : best));
    if (this.options.mode === 'balance') collectors.push(...collectors.splice(0, collectors.indexOf(chosen) + 1));
    return chosen;
  }

  /** Undefined if the events were taken, else why not. */
  private async send(collector: Collector, events: Buffer[]): Promise<string | undefined> {
    const name = formatAddress(collector.address);
    if (!collector.link || collector.link.closed) collector.link = new AvroLink(collector.address, this.options);
    try {
      const status = await collector.link.append(events);
      this.answered = true;
      if (status === 'OK') return undefined;
      collector.batchSize = Math.ceil(events.length / 2);
      return `${name} answers ${status}; its channel may be full, or take fewer events at a time than --batch-size`;
    } catch (error) {
      const problem = `cannot send to ${name}: ${connectionProblem(error)}`;
      if (isUntrusted(error) && !this.answered) throw new Trouble(problem);
      return problem;
    }
  }

  private succeeded(collector: Collector): void {
    this.outage.succeeded();
    if (collector.failures > 0 && this.collectors.length > 1)
      this.report.warn(`${formatAddress(collector.address)} takes events again`);
    collector.failures = 0;
    if (++collector.taken % CALLS_TO_GROW === 0)
      collector.batchSize = Math.min(this.options.batchSize, 2 * collector.batchSize);
  }
}
