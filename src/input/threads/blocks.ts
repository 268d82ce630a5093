// Cuts large files into blocks of whole events, and reduces a block to the fields that a question needs.

import { resolve } from 'node:path';
import type { Report } from '../../base/report.ts';
import { KiB } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import { streamName } from '../../connectors/files/fingerprint.ts';
import { whyNotText } from '../../connectors/files/line-cutter.ts';
import { FieldWatch, Selector } from '../../language/filter/selector.ts';
import { type Expression, fieldsOf } from '../../language/filter/syntax.ts';
import { ChosenEvents } from '../../questions/chosen-events.ts';
import { isCsvName, opensWithHeader } from '../../reading/decode/csv.ts';
import { TextStages } from '../../reading/decode/decoder.ts';
import { Event } from '../../reading/event.ts';
import { nextEventStart } from '../../reading/events/detect.ts';
import { mergeStages } from '../../reading/events/stages.ts';
import { Batch } from '../../records/batch.ts';
import { originLabel } from '../../records/kernels/wrap-lines.ts';
import { CHUNK } from '../file-arguments.ts';
import { InputBytes } from '../input-bytes.ts';
import { PrefilteredReader } from '../prefiltered-reader.ts';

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
  stream: string;
  start: number;
  end: number;
}

const HEAD = 16 * KiB;

/** Undefined unless the file is plain and its events can be told apart from anywhere. */
export async function blocksOf(path: string, size: number): Promise<Block[] | undefined> {
  const input = await InputBytes.open(path, CHUNK);
  try {
    const { key } = input;
    if (key === undefined || !input.isPlainFile || isCsvName(path)) return undefined;
    const head = input.at(0, HEAD);
    if (whyNotText(head) || opensWithHeader(head.toString()) || nextEventStart(head.toString('latin1'), 0) !== 0)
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
    const stream = streamName(key, head);
    return starts.map((start, at) => ({ path, key, stream, start, end: starts[at + 1] ?? input.size }));
  } finally {
    await input.close();
  }
}

/** Gives the events of a block that match a question's filter. */
export class BlockReader {
  readonly selector: Selector | undefined;
  private readonly chosen: ChosenEvents;
  private readonly watch: FieldWatch;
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
    this.selector = expression && new Selector({ ...parsing, expression }, report);
    this.chosen = new ChosenEvents({ selector: this.selector, parsing }, [], report);
    this.watch = new FieldWatch(expression ? fieldsOf(expression) : [], report, new Event(parsing, report));
    this.keys = fields.map((field, at) => `${at > 0 ? ',' : ''}${JSON.stringify(field)}:`);
  }

  /** Whether it has met every field that the filter names. */
  get isSatisfied(): boolean {
    return this.watch.isSatisfied;
  }

  async read({ path, key, stream, start, end }: Block): Promise<Batch[]> {
    const { report, question, selector } = this;
    const { raw, events } = question;
    const reading = { name: path, report, raw, label: originLabel('file', resolve(path), stream), offset: start };
    const reader = new PrefilteredReader(reading, events, () => selector?.prefilter());
    const text = new TextStages(events ? mergeStages({}, report) : []);
    const batches: Batch[] = [];
    const take = (found: Iterable<Batch>) => {
      for (const batch of found) if (!batch.isEmpty) batches.push(this.reduce(batch));
    };
    const input = await InputBytes.open(path, CHUNK);
    try {
      if (input.key !== key) throw new Error('it was replaced while being read; try again');
      // The first chunk is never prefiltered, so it is a small one.
      const head = input.at(start, Math.min(HEAD, end - start));
      take(text.push(reader.push(head)));
      for await (const chunk of input.chunks(start + head.length, end, this.room)) take(text.push(reader.push(chunk)));
    } finally {
      await input.close();
    }
    take([...text.push(reader.end()), text.flush()]);
    return batches;
  }

  /** An event that lacks a field stays whole, so that a mistyped name still gets its hint. */
  private reduce(batch: Batch): Batch {
    if (this.whole && !this.selector) return batch;
    const { fields } = this.question;
    let lines = '';
    this.watch.see(batch);
    this.chosen.visit(batch, (event) => {
      let line: string | undefined = '{';
      for (let at = 0; line !== undefined && at < fields.length; at++) {
        const json = event.json(fields[at]!);
        line = json === undefined || json === 'null' ? undefined : line + this.keys[at] + json;
      }
      lines += line === undefined ? `${event.record}\n` : `${line}}\n`;
      return true;
    });
    return new Batch(Buffer.from(lines));
  }
}
