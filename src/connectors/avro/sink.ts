import { backOff } from '../../base/back-off.ts';
import { connectionProblem, isUntrusted } from '../../base/credentials.ts';
import type { Report } from '../../base/report.ts';
import { MiB } from '../../base/units.ts';
import { DrivenSink } from '../../delivery/sinks/driven-sink.ts';
import { type Answer, DELIVERED, type Limits, type Sender } from '../../delivery/sinks/sender.ts';
import type { Batch } from '../../records/batch.ts';
import { type Address, formatAddress } from '../listening/address.ts';
import { eventsOf } from './events.ts';
import { AvroLink, type LinkOptions } from './link.ts';

const CALL_BYTES = 4 * MiB;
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
  failures: number;
  restsUntil: number;
  problem?: string | undefined;
}

/** Stands in for Flume's Avro sink, and for a group of them. */
export class AvroSink extends DrivenSink<Buffer> {
  constructor(options: AvroSinkOptions, report: Report) {
    super(new Collectors(options, report), { ...options, command: 'to-avro' }, report);
  }

  write(batch: Batch): Promise<void> {
    return this.driver.post([[undefined, eventsOf(batch)]], batch.bytes.length);
  }
}

/** Sends each call to one of the collectors. */
class Collectors implements Sender<Buffer> {
  readonly limits: Limits;
  private readonly collectors: Collector[];
  private answered = false;

  constructor(
    private readonly options: AvroSinkOptions,
    private readonly report: Report,
  ) {
    this.limits = { bytes: CALL_BYTES, items: options.batchSize, undelivered: 2 * MiB };
    this.collectors = options.addresses.map((address) => ({ address, failures: 0, restsUntil: 0 }));
  }

  sizeOf = (event: Buffer) => event.length;

  close(): void {
    for (const { link } of this.collectors) link?.close();
  }

  async send(events: Buffer[]): Promise<Answer> {
    const collector = this.choose();
    const name = formatAddress(collector.address);
    if (!collector.link || collector.link.closed) collector.link = new AvroLink(collector.address, this.options);
    try {
      const status = await collector.link.append(events);
      this.answered = true;
      if (status === 'OK') return this.succeeded(collector);
      // Flume refuses more events than its channel's transactionCapacity.
      const why = `${name} answers ${status}; its channel may be full, or take fewer events at a time than --batch-size`;
      return this.failed(collector, why, true);
    } catch (error) {
      const why = `cannot send to ${name}: ${connectionProblem(error)}`;
      return isUntrusted(error) && !this.answered ? { kind: 'fatal', why } : this.failed(collector, why, false);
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

  private failed(collector: Collector, problem: string, smaller: boolean): Answer {
    collector.problem = problem;
    collector.restsUntil = performance.now() + backOff(collector.failures++, 1000, LONGEST_REST_MS);
    const problems = this.collectors.flatMap((each) => each.problem ?? []);
    const elsewhere = problems.length < this.collectors.length;
    if (elsewhere && collector.failures === 1) this.report.warn(`${problem}. Going on with the others.`);
    return { kind: 'retry', why: problems.join('; '), smaller, elsewhere };
  }

  private succeeded(collector: Collector): Answer {
    if (collector.failures > 0 && this.collectors.length > 1)
      this.report.warn(`${formatAddress(collector.address)} takes events again`);
    collector.failures = 0;
    collector.problem = undefined;
    return DELIVERED;
  }
}
