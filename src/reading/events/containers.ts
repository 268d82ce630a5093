import type { Report } from '../../base/report.ts';
import { detached } from '../../base/text.ts';
import { Zone } from '../../base/zone.ts';
import type { End, Hold, Stage, Tick } from '../../delivery/contracts.ts';
import type { Batch } from '../../records/batch.ts';
import { Draft } from '../../records/draft.ts';
import { offsetOf, streamOf } from '../../records/id.ts';
import { VALUE_START } from '../../records/kernels/json-scanner.ts';
import { LogRecord } from '../../records/record.ts';
import { BatchWriter } from '../../records/writer.ts';
import { parseInstant } from '../time/instants.ts';
import type { MergeLimits } from './merge.ts';
import { type OpenGroup, type Stream, Streams, widenKin } from './streams.ts';

export const RUNTIMES = ['cri', 'docker'] as const;
export type Runtime = (typeof RUNTIMES)[number];

/** What a container runtime writes for a line of output, or for a piece of a long one. */
interface Fragment {
  text: string;
  last: boolean;
  stream?: string | undefined;
  time?: string | undefined;
  /** Docker's labels and tags, as JSON. */
  attrs?: string | undefined;
}

interface OpenLine extends OpenGroup {
  draft: Draft;
  text: string;
  bytes: number;
  /** Its key in `unfinished`. */
  log?: string;
}

const CRI = /^(\d{4}-\d\d-\d\dT\S{1,40}) (stdout|stderr) ([FP])(?::\S*)?(?: |$)/;
/** The same two openings as they stand in a record's JSON, which spares decoding the lines of other logs. */
const MAY_BE_WRAPPED = /"(?:\{\\"log\\":|\d{4}-\d\d-\d\dT\S{1,40} std)/y;

function fromCri(line: string): Fragment | undefined {
  const match = CRI.exec(line);
  return match
    ? { text: line.slice(match[0].length), last: match[3] === 'F', stream: match[2], time: match[1] }
    : undefined;
}

function fromDocker(entry: { log?: unknown; stream?: unknown; time?: unknown; attrs?: unknown }): Fragment | undefined {
  const { log, stream, time, attrs } = entry;
  if (typeof log !== 'string') return undefined;
  const text = (value: unknown) => (typeof value === 'string' ? value : undefined);
  return {
    text: log.replace(/\r?\n$/, ''),
    last: log.endsWith('\n'),
    stream: text(stream),
    time: text(time),
    attrs: JSON.stringify(attrs),
  };
}

/**
 * A line that a rotation cut has the id of its piece in the new file, with `+STREAM.OFFSET` added for the piece in the
 * old one. Whoever holds such a record holds both places, and this gives them.
 */
export function withEarlierPieces(ids: readonly string[]): string[] {
  return ids.flatMap((id) => [id, ...Array.from(id.matchAll(/\+(\w+)\.(\d+)/g), ([, name, at]) => `${name}:${at}`)]);
}

/** Unwraps the lines of container logs into `message`, `stream` and `time`, and joins the pieces of long lines. */
export class ContainerStage implements Stage {
  private readonly streams = new Streams<OpenLine, object>(() => ({}));
  /** The streams in which a line is open, by the log and the output that they are a generation of. */
  private readonly unfinished = new Map<string, Stream<OpenLine>>();
  private readonly writer = new BatchWriter();

  constructor(
    private readonly runtimes: readonly Runtime[],
    private readonly limits: MergeLimits,
    private readonly report: Report,
  ) {}

  push(batch: Batch): Batch {
    let writing = false;
    for (const record = new LogRecord(batch); record.next(); ) {
      const message = record.find('message');
      const slot = message >= 0 ? message : record.find('log');
      const fragment = slot < 0 ? undefined : this.unwrap(record, slot, message >= 0);
      if (fragment && !writing) this.writer.open(batch).copy(0, record.start);
      writing ||= fragment !== undefined;
      if (fragment) this.add(this.streams.streamOf(record, fragment.stream ?? 'stdout'), record, fragment);
      else if (writing) this.writer.keep(record);
    }
    return writing ? this.writer.take() : batch;
  }

  tick(tick: Tick): Batch {
    return this.closeAll(this.streams.idle(tick, this.limits.timeout));
  }

  end(end: End): Batch {
    return this.closeAll(this.streams.final(end));
  }

  holds(): Hold[] {
    return this.streams.holds();
  }

  private unwrap(record: LogRecord, slot: number, inMessage: boolean): Fragment | undefined {
    const docker = this.runtimes.includes('docker');
    if (!inMessage)
      return docker && record.batch.text.startsWith('{"log":', record.start)
        ? fromDocker(JSON.parse(String(record)))
        : undefined;
    MAY_BE_WRAPPED.lastIndex = record.slots[slot + VALUE_START]!;
    if (!MAY_BE_WRAPPED.test(record.batch.text)) return undefined;
    const line = record.textAt(slot)!;
    if (!line.startsWith('{')) return this.runtimes.includes('cri') ? fromCri(line) : undefined;
    try {
      return docker ? fromDocker(JSON.parse(line)) : undefined;
    } catch {
      return undefined;
    }
  }

  private add(stream: Stream<OpenLine>, record: LogRecord, fragment: Fragment): void {
    if (!stream.open && this.unfinished.size > 0) this.carryOver(stream, record, fragment);
    const bytes = Buffer.byteLength(fragment.text);
    const cut = stream.open !== undefined && stream.open.bytes + bytes > this.limits.maxBytes;
    if (cut) this.finish(stream, true);
    if (stream.open) {
      stream.open.text += fragment.text;
      stream.open.bytes += bytes;
      stream.open.size++;
      this.report.count('merged');
      widenKin(stream);
    } else {
      const id = record.text('@id');
      const draft = unwrapped(fragment.last ? record : LogRecord.of(String(record)), fragment);
      if (cut) draft.replace('@continued', 'true');
      stream.open = { id: id && detached(id), size: 1, draft, text: fragment.text, bytes };
    }
    if (fragment.last) this.finish(stream, false);
    else {
      stream.open.log ??= logOf(record, fragment);
      this.unfinished.set(stream.open.log, stream);
    }
  }

  /** A runtime rotates between any two pieces, so the first of a new file goes on with what the old one left open. */
  private carryOver(stream: Stream<OpenLine>, record: LogRecord, fragment: Fragment): void {
    const id = record.text('@id');
    const earlier = id?.endsWith(':0') && record.find('file') >= 0 && this.unfinished.get(logOf(record, fragment));
    if (!earlier || earlier.open?.id === undefined) return;
    const { open } = earlier;
    const before = /\+.*/.exec(open.id!)?.[0] ?? '';
    open.id = detached(`${id}+${streamOf(open.id!)}.${offsetOf(open.id!)}${before}`);
    open.draft.replace('@id', JSON.stringify(open.id));
    earlier.open = undefined;
    stream.open = open;
  }

  private closeAll(streams: Stream<OpenLine>[]): Batch {
    this.writer.open();
    for (const stream of streams) this.finish(stream, true);
    return this.writer.take();
  }

  private finish(stream: Stream<OpenLine>, partial: boolean): void {
    const { draft, text, log } = stream.open!;
    if (log !== undefined && this.unfinished.get(log) === stream) this.unfinished.delete(log);
    if (partial) draft.replace('@partial', 'true');
    this.writer.record(draft.replace('message', JSON.stringify(text)).toString());
    stream.open = undefined;
  }
}

const logOf = (record: LogRecord, { stream }: Fragment) =>
  detached([stream, ...['file', 'hostname', 'host'].map((field) => record.json(field))].join('\n'));

function unwrapped(record: LogRecord, { stream, time, attrs }: Fragment): Draft {
  const draft = new Draft(record);
  if (draft.get('message') === undefined) return draft.rename('log', 'message');
  if (stream !== undefined) draft.add('stream', JSON.stringify(stream));
  if (time !== undefined) {
    const instant = time.endsWith('Z') ? undefined : parseInstant(time, Zone.utc);
    // The digits past the milliseconds are kept, since they order a container's lines.
    const finer = /\.\d{3}(\d+)/.exec(time)?.[1] ?? '';
    draft.add(
      'time',
      JSON.stringify(instant === undefined ? time : new Date(instant).toISOString().replace('Z', `${finer}Z`)),
    );
  }
  return attrs === undefined ? draft : draft.add('attrs', attrs);
}
