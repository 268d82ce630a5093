import { createRequire } from 'node:module';
import { Trouble } from '../base/errors.ts';
import { DURATION_UNITS } from '../base/units.ts';
import type { Zone } from '../base/zone.ts';
import { LOGGED } from '../reading/event.ts';
import { timeOf } from '../reading/time/time-reader.ts';
import type { Fields } from '../records/fields.ts';

interface Placeholder {
  field: string;
  /** For a time, in strftime's notation. */
  format: string | undefined;
  fallback: string | undefined;
}

const PIECE = /\{\{|\}\}|\{([^{}|:]+)(?::([^{}|]*))?(?:\|([^{}]*))?\}|[{}]|[^{}]+/g;

/** Text with `{field}`, `{field|fallback}` and `{time:%Y%m%d}` in it. `{{` and `}}` are braces. */
export class Template {
  private readonly pieces: (string | Placeholder)[] = [];

  constructor(readonly source: string) {
    for (const { 0: text, 1: field, 2: format, 3: fallback, index } of source.matchAll(PIECE)) {
      if (text === '{' || text === '}') {
        throw new Trouble(
          `the ${text} at column ${index + 1} of '${source}' is not part of a {field}. For a brace, write ${text}${text}.`,
        );
      }
      if (format && /%[-_0]*:[-_0]*:/.test(format.replaceAll('%%', ''))) {
        throw new Trouble(`the time at column ${index + 1} of '${source}' has %::. For the zone, write %z or %:z.`);
      }
      this.pieces.push(field ? { field, format, fallback } : text.replace(/^([{}])\1$/, '$1'));
    }
  }

  static parse(source: string): Template {
    return new Template(source);
  }

  get fields(): string[] {
    return this.pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.field));
  }

  /** The fields that have no fallback. */
  get needed(): string[] {
    return this.pieces.flatMap((piece) =>
      typeof piece === 'string' || piece.fallback !== undefined ? [] : piece.field,
    );
  }

  /** Its text, if it has no fields. */
  get fixed(): string | undefined {
    return this.fields.length === 0 ? this.pieces.join('') : undefined;
  }

  /** Undefined if a field with no fallback is absent. `clean` is applied to whatever comes from the record. */
  render(fields: Fields, zone: Zone, clean?: (text: string) => string): string | undefined {
    let text = '';
    for (const piece of this.pieces) {
      const part = typeof piece === 'string' ? piece : fill(piece, fields, zone, clean);
      if (part === undefined) return undefined;
      text += part;
    }
    return text;
  }

  /** Like `render`, but leaves an absent field empty. */
  renderLoosely(fields: Fields, zone: Zone): string {
    return this.pieces.map((piece) => (typeof piece === 'string' ? piece : (fill(piece, fields, zone) ?? ''))).join('');
  }

  /** Why `render` gave nothing. */
  explain(fields: Fields, zone: Zone): string {
    const piece = this.pieces.find(
      (each) => typeof each !== 'string' && fill(each, fields, zone) === undefined,
    ) as Placeholder;
    const lack = fields.text(piece.field) === undefined ? 'the record has no' : 'no time can be read from';
    return `${lack} ${piece.field} for '${this.source}'; {${piece.field}${piece.format ? `:${piece.format}` : ''}|TEXT} gives a fallback`;
  }
}

let strftime: typeof import('strftime') | undefined;

function fill({ field, format, fallback }: Placeholder, fields: Fields, zone: Zone, clean?: (text: string) => string) {
  // A template passes a log on, so its {message} is the whole line.
  const text = (field === 'message' ? fields.text(LOGGED) : undefined) ?? fields.text(field);
  if (text === undefined) return fallback;
  if (format === undefined) return clean ? clean(text) : text;
  const instant = timeOf(text, zone);
  if (instant === undefined) return fallback;
  strftime ??= createRequire(import.meta.url)('strftime') as typeof import('strftime');
  const write = strftime.timezone(zone.offsetAt(instant) / 60_000);
  const date = new Date(instant);
  // The library carries the colon of %:z over to the rest of the format, so such a part is written by itself.
  const rest = format
    .replace(/%%|%[-_0]*:./g, (part) => (part === '%%' ? part : write(part, date)))
    .replace(/%%|%-?[GgV]/g, (part) => (part === '%%' ? part : isoWeekPart(part, zone.toWall(instant))));
  return write(rest, date);
}

/** The library lacks the ISO week, %V, and its year, %G or %g. A week belongs to the year of its Thursday. */
function isoWeekPart(part: string, wall: number): string {
  const thursday = wall + (3 - ((new Date(wall).getUTCDay() + 6) % 7)) * DURATION_UNITS.d;
  const year = new Date(thursday).getUTCFullYear();
  if (part.endsWith('G')) return String(year);
  const number = part.endsWith('g') ? year % 100 : 1 + Math.floor((thursday - Date.UTC(year, 0)) / DURATION_UNITS.w);
  return String(number).padStart(part.includes('-') ? 1 : 2, '0');
}
