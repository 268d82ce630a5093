// Between records and Flume's events: `message` is the body, and the other fields are the headers.
import { isUtf8 } from 'node:buffer';
import type { Report } from '../../base/report.ts';
import { Batch } from '../../records/batch.ts';
import { LogRecord } from '../../records/record.ts';
import { encodeEvent, type FlumeEvent } from './protocol.ts';

/** A record with no message goes whole, as the body. */
export function eventsOf(batch: Batch): Buffer[] {
  const events = [];
  for (const record = new LogRecord(batch); record.next(); ) {
    const headers = [];
    let body: string | undefined;
    for (const slot of record.fieldSlots()) {
      const [key, text] = [record.keyAt(slot), record.textAt(slot)];
      if (key === 'message') body = text;
      else if (text !== undefined) headers.push(key, text);
    }
    events.push(encodeEvent(headers, body ?? record.toString()));
  }
  return events;
}

/** Makes records of the events of one connection, which is a stream of its own to those that bring no `@id`. */
export class EventReader {
  private readonly decoder: InstanceType<typeof TextDecoder>;
  private count = 0;

  constructor(
    private readonly stream: string,
    encoding: string,
    private readonly report: Report,
  ) {
    this.decoder = new TextDecoder(encoding, { ignoreBOM: true });
  }

  read(events: readonly FlumeEvent[]): Batch {
    return Batch.of(events.map((event) => this.record(event)));
  }

  private record({ headers, body }: FlumeEvent): string {
    const fields = new Map(headers);
    let json = `{"message":${JSON.stringify(this.text(body))}`;
    for (const [name, value] of fields) {
      let key = name;
      while (name === 'message' && fields.has(key)) key = `_${key}`;
      json += `,${JSON.stringify(key)}:${JSON.stringify(value)}`;
    }
    return fields.has('@id') ? `${json}}` : `${json},"@id":"${this.stream}:${this.count++}"}`;
  }

  private text(body: Buffer): string {
    const { encoding } = this.decoder;
    // Some versions of Node misread windows-1252 unless they are told that it is a stream.
    const text = this.decoder.decode(body, { stream: true }) + this.decoder.decode();
    if (encoding === 'utf-8' ? !isUtf8(body) : text.includes('\ufffd')) {
      this.report.warnOnce(`a body is not valid ${encoding}; bad bytes become \ufffd. --encoding names another.`);
      this.report.count('with bad bytes');
    }
    return text;
  }
}
