import { type FieldIndex, scanRecords } from './kernels/json-scanner.ts';
import { lessBy, sliceOfIndex } from './kernels/slices.ts';
import { lineEnds } from './kernels/spans.ts';
import { joined } from './memory.ts';

/** What the maker of a batch can tell of it, so that nobody need scan it. */
export interface Hints {
  index?: () => FieldIndex;
  /** Every record has a field, has no key but these, and has no space before its closing brace. */
  keys?: ReadonlySet<string> | undefined;
  /** The records are lines of one file, and differ in nothing but their message and their offset. */
  oneOrigin?: boolean;
}

/** What the reader of a batch knows beside its bytes. A stage that makes a new batch does not pass it on. */
export interface Provenance {
  /** The `FILE` argument that it came from, as it was typed. */
  readonly file?: string | undefined;
  /** When its input was last written, in epoch milliseconds. */
  readonly modified?: number | undefined;
  /** For each record, the time under which it is stored. */
  readonly times?: ArrayLike<number> | undefined;
}

/**
 * The unit of work: whole records as UTF-8 bytes, each a JSON object with nothing around it but its newline.
 * It never changes and never holds a mark. Everything else about it is worked out on first use.
 */
export class Batch {
  static readonly empty = new Batch(Buffer.alloc(0));

  private latin1: string | undefined;
  private knownIndex: FieldIndex | undefined;
  private spansDecoded = 0;

  constructor(
    readonly bytes: Buffer,
    private knownEnds?: Int32Array,
    readonly hints?: Hints,
    readonly provenance?: Provenance,
  ) {}

  /** From JSON texts. For cold paths; hot ones use a `BatchWriter`. */
  static of(lines: readonly string[]): Batch {
    return lines.length === 0 ? Batch.empty : new Batch(Buffer.from(`${lines.join('\n')}\n`));
  }

  static concat(batches: readonly Batch[]): Batch {
    const filled = batches.filter((batch) => !batch.isEmpty);
    return filled.length > 1 ? new Batch(joined(filled.map((batch) => batch.bytes))) : (filled[0] ?? Batch.empty);
  }

  /** The same records, known to come from there. */
  from(provenance: Provenance): Batch {
    const batch = new Batch(this.bytes, this.knownEnds, this.hints, provenance);
    batch.latin1 = this.latin1;
    batch.knownIndex = this.knownIndex;
    return batch;
  }

  get isEmpty(): boolean {
    return this.bytes.length === 0;
  }

  /** The bytes as a string of one character each. Offsets agree, and it stays fast whatever the script of the log. */
  get text(): string {
    this.latin1 ??= this.bytes.toString('latin1');
    return this.latin1;
  }

  /** A span that holds only ASCII. The first few are decoded alone, since many stages want no more. */
  ascii(start: number, end: number): string {
    if (this.latin1 === undefined && this.spansDecoded++ < 8) return this.bytes.toString('latin1', start, end);
    return this.text.slice(start, end);
  }

  /** For each record, the offset just past its newline. */
  get ends(): Int32Array {
    this.knownEnds ??= lineEnds(this.bytes);
    return this.knownEnds;
  }

  get count(): number {
    return this.ends.length;
  }

  get index(): FieldIndex {
    this.knownIndex ??= this.hints?.index?.();
    if (!this.knownIndex) {
      const { ends, index } = scanRecords(this.bytes);
      if ((ends.at(-1) ?? 0) < this.bytes.length) throw new Error('a batch holds a line that is not a JSON object');
      this.knownEnds = ends;
      this.knownIndex = index;
    }
    return this.knownIndex;
  }

  start(record: number): number {
    return record === 0 ? 0 : this.ends[record - 1]!;
  }

  /** The records from `from` up to `to`. */
  slice(from: number, to: number): Batch {
    const start = this.start(from);
    const isIndexed = this.knownIndex !== undefined || this.hints?.index !== undefined;
    const hints = {
      keys: this.hints?.keys,
      ...(isIndexed && { index: () => sliceOfIndex(this.index, from, to, start) }),
    };
    return new Batch(this.bytes.subarray(start, this.start(to)), lessBy(this.ends.subarray(from, to), start), hints);
  }

  /** One record's bytes, without its newline. */
  line(record: number): Buffer {
    return this.bytes.subarray(this.start(record), this.ends[record]! - 1);
  }
}
