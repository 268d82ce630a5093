import type { Report } from '../../base/report.ts';
import { DrivenSink } from '../../delivery/sinks/driven-sink.ts';
import { type Answer, DELIVERED, type Sender } from '../../delivery/sinks/sender.ts';
import type { Batch } from '../../records/batch.ts';
import { gistOf, type Reply } from '../http/send/client.ts';
import { Poster } from '../http/send/poster.ts';
import type { HttpSinkOptions } from '../http/send/sinks.ts';
import { EntryMaker, type EntryOptions, type Item } from './entries.ts';
import { decode, type ExportResponse, encode, type LogEntry, PROTOBUF } from './messages.ts';

const MAX_ENTRIES = 10_000;

export interface OtlpOptions extends Omit<HttpSinkOptions, 'method'>, EntryOptions {
  batchBytes: number;
}

/** Exports each event as a log entry, by OTLP over HTTP in protobuf. */
export class OtlpSink extends DrivenSink<Item> {
  private readonly maker: EntryMaker;

  constructor(options: OtlpOptions, report: Report) {
    const url = new URL(options.url);
    if (!url.pathname.endsWith('/logs')) url.pathname = url.pathname.replace(/\/*$/, '/v1/logs');
    const wordsOf = (reply: Reply) => read(reply, 'Status')?.message ?? reply.body.toString();
    const poster = new Poster({ ...options, url, method: 'POST' }, wordsOf);
    const sender: Sender<Item> = {
      limits: { bytes: options.batchBytes, items: MAX_ENTRIES, undelivered: 2 * options.batchBytes },
      sizeOf: ({ record }) => record.length,
      recordOf: ({ record }) => record,
      async send(items) {
        const result = await poster.post(requestOf(items), PROTOBUF);
        return 'kind' in result ? result : judge(read(result, 'ExportResponse'), items, url.origin, report);
      },
      beforeRetry: poster.beforeRetry,
      close: poster.close,
    };
    super(sender, { ...options, command: 'to-otlp' }, report);
    this.maker = new EntryMaker(options, report);
  }

  write(batch: Batch): Promise<void> {
    return this.driver.post([[undefined, this.maker.make(batch)]], batch.bytes.length);
  }
}

function requestOf(items: Item[]): Buffer {
  const byResource = new Map<string, LogEntry[]>();
  for (const { resource, entry } of items)
    if (!byResource.get(resource)?.push(entry)) byResource.set(resource, [entry]);
  const resourceLogs = [...byResource].map(([attributes, logRecords]) => ({
    resource: { attributes: JSON.parse(attributes) },
    scopeLogs: [{ logRecords }],
  }));
  return encode('ExportRequest', { resourceLogs });
}

/** Undefined if the reply is no such message, as that of a proxy is not. */
function read<Name extends 'Status' | 'ExportResponse'>({ headers, body }: Reply, name: Name) {
  try {
    return headers['content-type']?.includes('protobuf') ? decode(name, body) : undefined;
  } catch {
    return undefined;
  }
}

/** A receiver says how many entries it refused but not which, and must not be sent the request again. */
function judge(response: ExportResponse | undefined, items: Item[], origin: string, report: Report): Answer | Answer[] {
  const { rejectedLogRecords = 0, errorMessage = '' } = response?.partialSuccess ?? {};
  const [refused, words] = [Number(rejectedLogRecords), gistOf(errorMessage)];
  if (refused <= 0) {
    if (words) report.warnOnce(`${origin} warns: ${words}`);
    return DELIVERED;
  }
  const why = `${origin} refused ${refused} of the ${items.length} records of its request, which may include it: ${words}`;
  return items.map(() => ({ kind: 'rejected', why }));
}
