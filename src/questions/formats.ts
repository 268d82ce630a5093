// What `logkit formats` says: the known formats, those of a log, and whether a format's samples are read right.

import { type Report, unheard } from '../base/report.ts';
import { detached, excerpt } from '../base/text.ts';
import { Zone } from '../base/zone.ts';
import type { Header } from '../reading/decode/csv-header.ts';
import { Decoder } from '../reading/decode/decoder.ts';
import { Event } from '../reading/event.ts';
import { catalogue } from '../reading/formats/catalogue.ts';
import { readFormatFile, type Sample } from '../reading/formats/files/format-file.ts';
import { BASIC_FORMATS, type Format } from '../reading/formats/format.ts';
import { SPELLINGS } from '../reading/formats/layer.ts';
import type { ParseOptions } from '../reading/formats/line-parser.ts';
import { Batch } from '../records/batch.ts';
import { LineReader } from '../records/line-reader.ts';
import { formatsOf } from '../transforms/parse.ts';

/** So many events of a log are looked at. */
export const SAMPLED_EVENTS = 10_000;
const MOST_FIELDS = 40;

/** The fields that a format may give, but for the time, the level and the message. */
export function fieldsOf({ patterns, fields }: Format): string[] {
  const groups = patterns.flatMap((pattern) => pattern.groups);
  const names = new Set([...groups, ...Object.keys(fields), ...(groups.includes('$priority') ? ['facility'] : [])]);
  return [...names].filter((name) => !name.startsWith('$') && !Object.hasOwn(SPELLINGS, name));
}

/** A row for each format. The user's own come first. */
export function knownFormats(): { format: string; about: string; fields: string; file: string }[] {
  const rows = catalogue().formats.map((format) => {
    return { format: format.name, about: format.about, fields: fieldsOf(format).join(' '), file: format.file };
  });
  return [...rows, ...[...BASIC_FORMATS].map(([format, about]) => ({ format, about, fields: '', file: '' }))];
}

/** Counts the events of one log by their formats. */
export class FormatCensus {
  private readonly event: Event;
  private readonly kinds = new Map<string, { events: number; why: string; example: string; fields: Set<string> }>();
  private seen = 0;
  private table: Header | undefined;

  constructor(options: ParseOptions, report: Report) {
    this.event = new Event(options, report);
  }

  get isFull(): boolean {
    return this.seen >= SAMPLED_EVENTS;
  }

  /** The records that follow are the rows of a table. */
  takeHeader(header: Header): void {
    this.table = header;
  }

  take(batch: Batch): void {
    for (const event = this.event.open(batch); !this.isFull && event.next(); this.seen++) {
      const isText = event.keys().every((name) => name === 'message' || name === 'file' || name.startsWith('@'));
      const format = formatsOf(event) || (isText ? 'none' : this.table ? 'csv' : 'json');
      if (!this.kinds.has(format)) {
        const example = detached((event.logged() || String(event.record)).split('\n')[0]!.slice(0, 500));
        const why = format === 'csv' ? `it has the header ${this.table!.line.slice(0, 200)}` : whyOf(event, isText);
        this.kinds.set(format, { events: 0, why, example, fields: new Set() });
      }
      const kind = this.kinds.get(format)!;
      kind.events++;
      for (const name of event.keys())
        if (kind.fields.size < MOST_FIELDS && name !== 'file' && name !== '@id') kind.fields.add(detached(name));
    }
  }

  rows(): object[] {
    return [...this.kinds]
      .sort(([, a], [, b]) => b.events - a.events)
      .map(([format, { events, why, example, fields }]) => {
        return { format, events, why, fields: [...fields].join(' '), example };
      });
  }
}

function whyOf(event: Event, isText: boolean): string {
  const layer = event.added() ?? event.layers()[0];
  if (!layer) return isText ? 'no pattern matches, and it has no time, level or pairs' : 'it has fields already';
  const format = catalogue().formats.find(({ name }) => name === layer.format);
  if (!format) return `no pattern matches; it is ${BASIC_FORMATS.get(layer.format) ?? 'read as you asked'}`;
  const match = layer.isHeader ? catalogue().match(event.logged() ?? '') : undefined;
  const number = match ? format.patterns.indexOf(match.by.pattern) + 1 : 0;
  if (!layer.isHeader) return `it has ${format.keys.join(' and ')}, as ${format.file} asks`;
  return `it matches ${format.patterns.length > 1 && number > 0 ? `pattern ${number}` : 'the pattern'} of ${format.file}`;
}

/** How many samples a format file has, and what is wrong with them. A sample is read as a log is, in UTC. */
export function checkSamples(file: string): { samples: number; problems: string[] } {
  const { format, samples } = readFormatFile(file, true);
  const problems = samples.flatMap((sample) => problemsOf(sample, format).map((text) => `${sample.place}: ${text}`));
  if (samples.length === 0) problems.push(`${file}: it has no samples, so nothing shows that it works`);
  return { samples: samples.length, problems };
}

function problemsOf({ text, gives }: Sample, { name }: Format): string[] {
  const report = unheard();
  const decoder = new Decoder({ report, events: true });
  const reader = new LineReader({ name, report });
  const runs = [...reader.push(Buffer.from(text)), ...reader.end()];
  const event = new Event({ zone: Zone.utc }, report).open(Batch.concat([...decoder.push(runs), decoder.end()]));
  if (!event.next()) return ['the sample has no event'];
  const formats = formatsOf(event);
  // A container's wrapping is gone by the time that there is an event.
  if (![...formats.split(', then '), catalogue().match(text)?.by.format.name].includes(name))
    return [`the sample is read as ${formats || 'no format'}, and not as ${name}`];
  return Object.entries(gives).flatMap(([field, wanted]) => {
    const found = event.text(field) ?? '';
    const shown = (value: string) => (value === '' ? 'absent' : excerpt(value));
    return found === wanted ? [] : `${field} is ${shown(found)}, and should be ${shown(wanted)}`;
  });
}
