// Cuts large files into blocks of whole events, and reduces a block to the fields that a question needs.

import type { Report } from '../../base/report.ts';
import { Zone } from '../../base/zone.ts';
import { Selector } from '../../language/filter/selector.ts';
import type { Expression } from '../../language/filter/syntax.ts';
import { type DecodeOptions, isQuestion } from '../../reading/decode/decoder.ts';
import { whyNotText } from '../../reading/decode/not-text.ts';
import { Event } from '../../reading/event.ts';
import { nextEventStart } from '../../reading/events/detect.ts';
import { Batch } from '../../records/batch.ts';
import { InputBytes } from '../input-bytes.ts';
import { CHUNK, FileReading, HEAD, isSkippable } from '../read-file.ts';

/** What is asked of the files. It has nothing to do with time, since reading a time depends on the lines before. */
export interface Question {
  expression: Expression | undefined;
  fields: readonly string[];
  separator: string | undefined;
  raw: boolean;
  events: boolean;
}

export interface Block {
  path: string;
  /** Which file the path named when it was cut. */
  key: string;
  start: number;
  end: number;
}

/** Undefined unless the file is plain and its events can be told apart from anywhere. */
export async function blocksOf(path: string, size: number, options: DecodeOptions): Promise<Block[] | undefined> {
  const input = await InputBytes.open(path, CHUNK, isQuestion(options));
  try {
    const { key } = input;
    if (key === undefined || !input.isPlainFile) return undefined;
    const head = input.at(0, HEAD);
    if (whyNotText(head) || !isSkippable(path, head, options) || nextEventStart(head.toString('latin1'), 0) !== 0)
      return undefined;
    const starts = [0];
    const eventAfter = (offset: number, within: number) => {
      const text = input.at(offset, within).toString('latin1');
      return nextEventStart(text, text.indexOf('\n') + 1);
    };
    while (starts.at(-1)! + 2 * size < input.size) {
      const offset = starts.at(-1)! + size;
      const next = eventAfter(offset, HEAD) ?? eventAfter(offset, 4 * CHUNK);
      if (next === undefined) return undefined;
      starts.push(offset + next);
    }
    return starts.map((start, at) => ({ path, key, start, end: starts[at + 1] ?? input.size }));
  } finally {
    await input.close();
  }
}

/** Gives the events of a block that match a question's filter. */
export class BlockReader {
  readonly selector: Selector | undefined;
  private readonly event: Event;
  private readonly keys: string[];
  private readonly room = Buffer.allocUnsafeSlow(2 * CHUNK);

  /** With `whole`, and no filter, events are given as they are, which is quickest within one thread. */
  constructor(
    private readonly question: Question,
    private readonly report: Report,
    private readonly whole = false,
  ) {
    const { expression, separator, fields } = question;
    const parsing = { zone: Zone.utc, separator };
    this.selector = expression && new Selector({ ...parsing, expression, asked: true }, report);
    this.event = new Event(parsing, report);
    this.keys = fields.map((field, at) => `${at > 0 ? ',' : ''}${JSON.stringify(field)}:`);
  }

  async read({ path, key, start, end }: Block): Promise<Batch[]> {
    const { report, question, selector } = this;
    const { raw, events } = question;
    const options = {
      report,
      raw,
      events,
      csv: false as const,
      zone: Zone.utc,
      prefilter: () => selector?.prefilter(),
    };
    const batches: Batch[] = [];
    const take = (found: Batch[]) => {
      for (const batch of found) if (!batch.isEmpty) batches.push(this.reduce(batch));
    };
    const input = await InputBytes.open(path, CHUNK);
    try {
      if (input.key !== key) throw new Error('it was replaced while being read; try again');
      const reading = new FileReading(path, input, input.at(0, HEAD), options, { start, end });
      // The first chunk is never prefiltered, so it is a small one.
      const head = input.at(start, Math.min(HEAD, end - start));
      take(reading.push(head));
      for await (const chunk of input.chunks(start + head.length, end, this.room)) take(reading.push(chunk));
      take(reading.end());
    } finally {
      await input.close();
    }
    return batches;
  }

  /** An event that lacks a field stays whole, so that a mistyped name still gets its hint. */
  private reduce(batch: Batch): Batch {
    const { selector, question } = this;
    const { fields } = question;
    if (this.whole && !selector) return batch;
    let lines = '';
    const add = (event: Event) => {
      let line: string | undefined = '{';
      for (let at = 0; line !== undefined && at < fields.length; at++) {
        const json = event.json(fields[at]!);
        line = json === undefined || json === 'null' ? undefined : line + this.keys[at] + json;
      }
      lines += line === undefined ? `${event.record}\n` : `${line}}\n`;
    };
    if (selector) selector.eachMatch(batch, add);
    else for (const event = this.event.open(batch); event.next(); ) add(event);
    return new Batch(Buffer.from(lines));
  }
}
