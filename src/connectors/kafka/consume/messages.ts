import { isUtf8 } from 'node:buffer';
import type { KafkaMessage } from 'kafkajs';
import type { Report } from '../../../base/report.ts';
import { Batch } from '../../../records/batch.ts';
import { Draft } from '../../../records/draft.ts';
import { Scanner } from '../../../records/kernels/json-scanner.ts';
import { wrapLine } from '../../../records/kernels/wrap-lines.ts';
import { LogRecord } from '../../../records/record.ts';
import { BatchWriter } from '../../../records/writer.ts';

const NEWLINE = Buffer.from('\n');

export interface MessageOptions {
  /** Takes every value as text. */
  raw: boolean;
  /** The field for what Kafka knows of a message beside its value. */
  metadata?: string | undefined;
  /** Gives a record for a message that has no value, too. */
  tombstones?: boolean;
}

export interface Fetched {
  topic: string;
  partition: number;
  messages: KafkaMessage[];
}

/** Makes records of Kafka's messages. */
export class MessageReader {
  private readonly scanner = new Scanner();
  private readonly spare = new Scanner();
  private readonly writer = new BatchWriter();

  constructor(
    private readonly options: MessageOptions,
    private readonly report: Report,
  ) {}

  read({ topic, partition, messages }: Fetched): Batch {
    const filled = this.options.tombstones ? messages : messages.filter(({ value }) => value !== null);
    if (filled.length < messages.length) {
      this.report.warnOnce(
        `${topic} has messages with no value (tombstones), which are left out. --tombstones shows them.`,
      );
      this.report.count('in', messages.length - filled.length);
      this.report.count('dropped', messages.length - filled.length);
    }
    const values = filled.map(({ value }) => value && this.valid(value, topic));
    return this.labelled(this.records(values, filled), { topic, partition, messages: filled });
  }

  private valid(value: Buffer, topic: string): Buffer {
    if (isUtf8(value)) return value;
    this.report.warnOnce(`${topic} has values that are not valid UTF-8; bad bytes become \ufffd`);
    this.report.count('with bad bytes');
    return Buffer.from(value.toString());
  }

  private records(values: (Buffer | null)[], messages: KafkaMessage[]): Batch {
    const { scanner, writer } = this;
    const { raw } = this.options;
    const joined = Buffer.concat(values.flatMap((value) => (value ? [value, NEWLINE] : NEWLINE)));
    scanner.open(joined);
    writer.open(new Batch(joined));
    let start = 0;
    for (const [at, value] of values.entries()) {
      const end = start + (value?.length ?? 0);
      if (!value) writer.record(JSON.stringify({ '@tombstone': true, key: messages[at]!.key?.toString() ?? null }));
      else if (!raw && scanner.isObject(start, end)) writer.copy(start, end + 1);
      else {
        const text = value.toString();
        writer.record((raw ? undefined : this.onOneLine(text)) ?? wrapLine(text));
      }
      writer.ended();
      start = end + 1;
    }
    return writer.take();
  }

  /** A JSON object that has space around it or is spread over lines, as a record. */
  private onOneLine(text: string): string | undefined {
    const trimmed = text.trim();
    if (!trimmed.startsWith('{')) return undefined;
    // A tab is space between values and is not allowed inside one, just like the newline that it stands for.
    const line = Buffer.from(`${trimmed.replaceAll('\n', '\t')}\n`);
    this.spare.open(line);
    return this.spare.isObject(0, line.length - 1) ? trimmed.replace(/[\r\n]\s*/g, '') : undefined;
  }

  /** A record keeps an `@id` that it has, so that a producer's repeats collapse later just as a consumer's do. */
  private labelled(batch: Batch, { topic, partition, messages }: Fetched): Batch {
    const writer = this.writer.open(batch);
    const { metadata } = this.options;
    for (const record = new LogRecord(batch); record.next(); writer.ended()) {
      const message = messages[record.number]!;
      const id = record.find('@id') < 0 ? `"${topic}-${partition}:${message.offset}"` : undefined;
      if (metadata !== undefined) {
        const draft = new Draft(record).add(metadata, describe(topic, partition, message));
        writer.record(String(id ? draft.add('@id', id) : draft));
      } else if (id) {
        writer.copy(record.start, record.end - 2);
        writer.text(`${record.fieldCount > 0 ? ',' : ''}"@id":${id}}\n`);
      } else writer.keep(record);
    }
    return writer.take();
  }
}

function describe(topic: string, partition: number, { offset, timestamp, key, headers = {} }: KafkaMessage): string {
  return JSON.stringify({
    topic,
    partition,
    offset: Number(offset),
    timestamp: Number(timestamp),
    key: key?.toString(),
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, value?.toString() ?? null])),
  });
}
