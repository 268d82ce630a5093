import { detached } from '../../base/text.ts';
import type { End, Hold, Tick } from '../../delivery/contracts.ts';
import { offsetOf, streamOf } from '../../records/id.ts';
import type { LogRecord } from '../../records/record.ts';

/** Streams remembered. Past this, those with nothing open are forgotten. */
const MAX_STREAMS = 100_000;
/** Records belong together only if they agree in these fields, and in the stream of their `@id`. */
const SOURCE_FIELDS = ['file', 'hostname', 'host', 'stream'];

/** Records of one stream that are being joined. */
export interface OpenGroup extends Hold {
  id: string | undefined;
  size: number;
  /** The size that the last tick saw, and the time of the first tick that saw it. */
  seenSize?: number;
  seenAt?: number;
}

export interface Stream<Group extends OpenGroup> {
  /** From `@id`. A container's stdout and stderr are two streams here that share it. */
  readonly name: string | undefined;
  open: Group | undefined;
  /** All streams of this name, itself too. */
  readonly kin: Stream<Group>[];
}

/** Keeps the records of different files, hosts and container outputs apart, and times out what each has open. */
export class Streams<Group extends OpenGroup, Extra = unknown> {
  private readonly all = new Map<string, Stream<Group> & Extra>();
  private readonly kinByName = new Map<string, Stream<Group>[]>();
  private pruneAt = MAX_STREAMS;

  constructor(private readonly extra: () => Extra) {}

  /** The stream of a record. `output` tells a container's stdout from its stderr. */
  streamOf(record: LogRecord, output = ''): Stream<Group> & Extra {
    const id = record.text('@id');
    const name = id === undefined ? undefined : streamOf(id);
    let key = `${name ?? ''}\n${output}`;
    for (const field of SOURCE_FIELDS) key += `\n${record.json(field) ?? ''}`;
    return this.named(key, name);
  }

  /** The streams that have something open. */
  *opened(): Iterable<Stream<Group> & Extra & { open: Group }> {
    for (const stream of this.all.values()) if (stream.open) yield stream as typeof stream & { open: Group };
  }

  /** Those whose group has not grown for `timeout`, with no more of them on its way. */
  idle({ now, busy }: Tick, timeout: number) {
    return [...this.opened()].filter(({ open, name }) => {
      if (open.seenSize !== open.size) Object.assign(open, { seenSize: open.size, seenAt: now });
      return now - open.seenAt! >= timeout && !busy(name);
    });
  }

  /** Those that the next run will not read again. */
  final({ keeps }: End) {
    return [...this.opened()].filter(({ name }) => !keeps(name));
  }

  holds(): Hold[] {
    return [...this.opened()].map(({ open }) => open);
  }

  private named(key: string, name: string | undefined): Stream<Group> & Extra {
    let stream = this.all.get(key);
    if (stream) return stream;
    if (this.all.size >= this.pruneAt) this.prune();
    const kin = (name !== undefined && this.kinByName.get(name)) || [];
    stream = { name: name && detached(name), open: undefined, kin, ...this.extra() };
    kin.push(stream);
    if (stream.name !== undefined) this.kinByName.set(stream.name, kin);
    this.all.set(detached(key), stream);
    return stream;
  }

  private prune(): void {
    for (const [key, stream] of this.all) {
      if (stream.kin.some(({ open }) => open)) continue;
      this.all.delete(key);
      if (stream.name !== undefined) this.kinByName.delete(stream.name);
    }
    this.pruneAt = this.all.size + MAX_STREAMS;
  }
}

/**
 * Call when a stream's group gains a record. A group of the same file that began inside it must be read again from
 * this group's start, or a restart would begin in the middle of this one.
 */
export function widenKin({ kin, open }: Stream<OpenGroup>): void {
  if (kin.length < 2 || open?.id === undefined) return;
  for (const { open: other } of kin)
    if (other?.id !== undefined && offsetOf(other.id) > offsetOf(open.id)) other.id = open.id;
}
