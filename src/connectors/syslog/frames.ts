// Cuts a TCP stream into messages, by RFC 6587. Each is led by its length, or ends with a newline or a NUL.

const NEWLINE = 0x0a;
const RETURN = 0x0d;
/** A length counts only before a priority, so that a plain line can start with a number. */
const LENGTH = /^([1-9]\d{0,8}) <\d{1,3}>/;
const START_OF_LENGTH = /^\d{1,9}(?: (?:<\d{0,3})?)?$/;
const LONGEST_OPENING = 15;

/** Either whole lines, each with its newline, or one message without. */
export interface Frame {
  bytes: Buffer;
  lines?: boolean;
  /** The message is too long or was broken off, and this is not its end. */
  partial?: boolean;
  continued?: boolean;
}

export class FrameCutter {
  /** The bytes kept of a message that has not ended. */
  held = 0;
  private pending: Buffer[] = [];
  /** Inside a message: how many bytes its length still promises, or `line` if it has none. */
  private left: number | 'line' | undefined;
  private continued = false;

  constructor(private readonly maxMessage: number) {}

  push(chunk: Buffer): Frame[] {
    const frames: Frame[] = [];
    const bytes = this.left === undefined && this.held > 0 ? this.takePending(chunk) : chunk;
    const nextEnd = endFinder(bytes);
    let [at, run] = [0, 0];
    const endRun = () => at > run && frames.push({ bytes: bytes.subarray(run, at), lines: true });
    while (at < bytes.length) {
      if (this.left === undefined) {
        const opening = openingAt(bytes, at);
        const end = opening === 'line' ? nextEnd(at) : -1;
        const blank = end === at || (end === at + 1 && bytes[at] === RETURN);
        if (bytes[end] === NEWLINE && !blank && end - at <= this.maxMessage) {
          at = end + 1;
          continue;
        }
        endRun();
        const past = typeof opening === 'number' ? this.countedAsLines(bytes, at, nextEnd, frames) : at;
        if (past > at) {
          at = run = past;
          continue;
        }
        if (opening === 'unsure') {
          this.keep(bytes.subarray(at));
          return frames;
        }
        this.left = opening;
        if (opening !== 'line') at += String(opening).length + 1;
      }
      const end = this.left === 'line' ? nextEnd(at) : at + this.left;
      const whole = end >= 0 && end <= bytes.length;
      const part = bytes.subarray(at, whole ? end : bytes.length);
      at += part.length + Number(whole && this.left === 'line');
      run = at;
      if (this.left !== 'line') this.left -= part.length;
      this.keep(part, whole);
      if (whole || this.held > this.maxMessage) this.give(frames, whole);
    }
    endRun();
    return frames;
  }

  /** Gives up what is held, marked as partial. The rest of the message may still follow. */
  flush(): Frame[] {
    if (this.held === 0) return [];
    const frame = { bytes: this.takePending(), partial: true, continued: this.continued };
    this.left ??= 'line';
    this.continued = true;
    return [frame];
  }

  /** A last line needs no newline, but a length is a promise. */
  end(): Frame[] {
    if (typeof this.left === 'number') return this.flush();
    const frames: Frame[] = [];
    this.give(frames, true);
    return frames;
  }

  /**
   * Lines become records far more quickly than single messages do. So this rewrites as lines the messages from `from` on
   * that are led by a length, are whole and have one line. It returns where they end.
   */
  private countedAsLines(bytes: Buffer, from: number, nextEnd: (from: number) => number, frames: Frame[]): number {
    const spans: [start: number, end: number][] = [];
    let at = from;
    for (let length = openingAt(bytes, at); typeof length === 'number'; length = openingAt(bytes, at)) {
      const start = at + String(length).length + 1;
      const end = start + length;
      const textEnd = bytes[end - 1] === NEWLINE ? end - 1 : end;
      const firstEnd = nextEnd(start);
      if (end > bytes.length || length > this.maxMessage || (firstEnd >= 0 && firstEnd < textEnd)) break;
      spans.push([start - from, textEnd - from]);
      at = end;
    }
    if (at === from) return from;
    // Each newline takes the room of a length, so the lines can be moved up within one copy.
    const lines = Buffer.from(bytes.subarray(from, at));
    let size = 0;
    for (const [start, end] of spans) {
      lines.copyWithin(size, start, end);
      size += end - start;
      lines[size++] = NEWLINE;
    }
    frames.push({ bytes: lines.subarray(0, size), lines: true });
    return at;
  }

  /** What stays for later is copied, or a few bytes would keep a whole chunk alive. */
  private keep(part: Buffer, briefly = false): void {
    // Very small parts are joined, so that a sender of single bytes cannot make the list long.
    const small = (this.pending.at(-1)?.length ?? Number.POSITIVE_INFINITY) < 1024;
    this.pending.push(small ? Buffer.concat([this.pending.pop()!, part]) : briefly ? part : Buffer.from(part));
    this.held += part.length;
  }

  private takePending(...more: Buffer[]): Buffer {
    const parts = [...this.pending, ...more];
    [this.pending, this.held] = [[], 0];
    return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
  }

  private give(frames: Frame[], whole: boolean): void {
    let rest = whole ? withoutEnding(this.takePending()) : this.takePending();
    // Two more bytes may yet turn out to be only its line ending.
    while (rest.length > this.maxMessage + (whole ? 0 : 2)) {
      let cut = this.maxMessage;
      while (cut > this.maxMessage - 3 && (rest[cut]! & 0xc0) === 0x80) cut--;
      frames.push({ bytes: rest.subarray(0, cut), partial: true, continued: this.continued });
      this.continued = true;
      rest = rest.subarray(cut);
    }
    if (whole) {
      if (rest.length > 0 || this.continued) frames.push({ bytes: rest, continued: this.continued });
      [this.left, this.continued] = [undefined, false];
    } else this.keep(rest);
  }
}

/** A message without the NUL and the line ending that senders add. */
export function withoutEnding(bytes: Buffer): Buffer {
  let end = bytes.length;
  for (const byte of [0, NEWLINE, RETURN]) if (bytes[end - 1] === byte) end--;
  return bytes.subarray(0, end);
}

/** The length that leads the message at `at`, if it has one. */
function openingAt(bytes: Buffer, at: number): number | 'line' | 'unsure' {
  if (!(bytes[at]! >= 0x31 && bytes[at]! <= 0x39)) return 'line';
  const opening = bytes.toString('latin1', at, at + LONGEST_OPENING);
  const length = LENGTH.exec(opening)?.[1];
  return length ? Number(length) : START_OF_LENGTH.test(opening) ? 'unsure' : 'line';
}

/** Finds the next newline or NUL, or -1, and looks at no byte twice for either. */
function endFinder(bytes: Buffer): (from: number) => number {
  let [newline, nul] = [bytes.indexOf(NEWLINE), bytes.indexOf(0)];
  return (from) => {
    if (newline >= 0 && newline < from) newline = bytes.indexOf(NEWLINE, from);
    if (nul >= 0 && nul < from) nul = bytes.indexOf(0, from);
    return nul >= 0 && (newline < 0 || nul < newline) ? nul : newline;
  };
}
