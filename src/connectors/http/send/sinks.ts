import type { Report } from '../../../base/report.ts';
import { MiB } from '../../../base/units.ts';
import type { Zone } from '../../../base/zone.ts';
import { DrivenSink } from '../../../delivery/sinks/driven-sink.ts';
import { type Answer, DELIVERED, type Sender } from '../../../delivery/sinks/sender.ts';
import { Event } from '../../../reading/event.ts';
import { Batch } from '../../../records/batch.ts';
import type { BodyTemplate } from './body-template.ts';
import type { Reply } from './client.ts';
import { Poster, type PostOptions } from './poster.ts';

export interface HttpSinkOptions extends PostOptions {
  deadLetter?: string | undefined;
  retryFor?: number | undefined;
}

const answerOf = (result: Reply | Answer): Answer => ('kind' in result ? result : DELIVERED);

/** Posts many records at a time, as NDJSON or as a JSON array. */
export class BatchSink extends DrivenSink<Batch> {
  constructor(options: HttpSinkOptions & { batchBytes: number; array: boolean }, report: Report) {
    const poster = new Poster(options);
    const sender: Sender<Batch> = {
      limits: { bytes: options.batchBytes, undelivered: 2 * options.batchBytes },
      sizeOf: ({ bytes }) => bytes.length,
      recordOf: (batch) => batch.line(0),
      cut,
      async send(batches) {
        const lines = Batch.concat(batches);
        const asArray = () => Buffer.from(`[${lines.text.slice(0, -1).replaceAll('\n', ',')}]`, 'latin1');
        const posting = options.array
          ? poster.post(asArray(), 'application/json')
          : poster.post(lines.bytes, 'application/x-ndjson');
        return answerOf(await posting);
      },
      beforeRetry: poster.beforeRetry,
      close: poster.close,
    };
    super(sender, { ...options, command: 'to-http' }, report);
  }

  write(batch: Batch): Promise<void> {
    return this.driver.post([[undefined, batch.isEmpty ? [] : [batch]]], batch.bytes.length);
  }
}

function cut(batch: Batch, size: number): [Batch, Batch?] {
  const { bytes } = batch;
  const end = bytes.subarray(0, size).lastIndexOf('\n') + 1 || bytes.indexOf('\n') + 1;
  return end === bytes.length ? [batch] : [new Batch(bytes.subarray(0, end)), new Batch(bytes.subarray(end))];
}

interface Letter {
  body: Buffer;
  record: Buffer;
}

/** Posts each record by itself, in a body that a template makes. */
export class TemplateSink extends DrivenSink<Letter> {
  private readonly event: Event;

  constructor(
    private readonly options: HttpSinkOptions & { body: BodyTemplate; zone: Zone },
    report: Report,
  ) {
    const poster = new Poster(options);
    const sender: Sender<Letter> = {
      // A kill repeats what is not confirmed, and at a request for each record this much is already a lot.
      limits: { bytes: MiB, items: 1, undelivered: 1 },
      sizeOf: ({ body }) => body.length,
      recordOf: ({ record }) => record,
      send: async ([letter]) => answerOf(await poster.post(letter!.body, options.body.type)),
      beforeRetry: poster.beforeRetry,
      close: poster.close,
    };
    super(sender, { ...options, command: 'to-http' }, report);
    this.event = new Event({ zone: options.zone }, report);
  }

  write(batch: Batch): Promise<void> {
    const letters: Letter[] = [];
    for (const event = this.event.open(batch); event.next(); ) {
      const [body, record] = [this.options.body.render(event, this.options.zone), batch.line(event.number)];
      if (typeof body === 'string') this.driver.setAside(record, body);
      else letters.push({ body, record });
    }
    return this.driver.post([[undefined, letters]], batch.bytes.length);
  }
}
