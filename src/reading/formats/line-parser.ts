import { Scanner } from '../../records/kernels/json-scanner.ts';
import { LogRecord } from '../../records/record.ts';
import type { TimeOptions, TimeReader } from '../time/time-reader.ts';
import { readGeneral } from './general.ts';
import { FORMATS } from './known-formats.ts';
import { firstOf, type Layer, SPELLINGS } from './layer.ts';
import { PairReader } from './pairs.ts';
import { PatternFormat } from './pattern-format.ts';

export const FORMAT_NAMES = ['auto', 'json', 'kv', 'csv', ...new Set(FORMATS.map(({ name }) => name)), 'general'];

/** The user's own format, from `--regex` or `--layout`. */
export interface OwnFormat {
  /** As it was typed. */
  readonly source: string;
  readonly timeFormat?: RegExp | undefined;
  read(text: string): Layer | undefined;
}

export interface ParseOptions extends TimeOptions {
  /** One of `FORMAT_NAMES`, to try no other. */
  format?: string | undefined;
  own?: OwnFormat | undefined;
  /** Between key=value pairs. */
  separator?: string | undefined;
  /** Where the text is, if not in `message`. */
  field?: string | undefined;
}

const OPENS_WITH_PAIR = /^[A-Za-z_@][\w.@-]{0,99}=/;
const scanner = new Scanner();
let known: PatternFormat[] | undefined;

/** Finds the layers of a text, one at a time and with no memory of other lines. */
export class LineParser {
  private readonly pairs: PairReader;

  constructor(
    private readonly options: ParseOptions,
    private readonly times: TimeReader,
  ) {
    this.pairs = new PairReader(options.separator);
  }

  /** The outermost layer. */
  first(text: string): Layer | undefined {
    const { own, format = 'auto' } = this.options;
    if (own) return own.read(text);
    if (format === 'auto' || format === 'csv') return this.detect(text);
    if (format === 'json') return readJson(text);
    if (format === 'kv') return this.pairs.read(text);
    return format === 'general' ? readGeneral(text, this.times) : matchKnown(text, format);
  }

  /** The layer inside another. */
  next({ inner, wraps }: Layer): Layer | undefined {
    if (!inner) return undefined;
    return wraps ? this.detect(inner) : (readJson(inner) ?? accessIn(inner) ?? this.pairs.read(inner));
  }

  private detect(text: string): Layer | undefined {
    return (
      (text.startsWith('{') ? readJson(text) : undefined) ??
      matchKnown(text) ??
      (OPENS_WITH_PAIR.test(text) ? this.logfmt(text) : undefined) ??
      readGeneral(text, this.times) ??
      readJson(text) ??
      this.pairs.read(text)
    );
  }

  private logfmt(text: string): Layer | undefined {
    const layer = this.pairs.read(text);
    return layer && (firstOf(layer, SPELLINGS.time) ?? firstOf(layer, SPELLINGS.level)) ? layer : undefined;
  }
}

function matchKnown(text: string, only?: string): Layer | undefined {
  known ??= FORMATS.map((spec) => new PatternFormat(spec));
  for (const format of known) {
    const layer = only === undefined || only === format.spec.name ? format.read(text) : undefined;
    if (layer) return layer;
  }
  return undefined;
}

/** Some servers write their access log through their logger. */
function accessIn(message: string): Layer | undefined {
  return message.includes('] "') ? matchKnown(message, 'access') : undefined;
}

/** A JSON object that ends the text, unless it is the value of a pair. */
function readJson(text: string): Layer | undefined {
  const start = text.indexOf('{');
  if (start < 0 || text[start - 1] === '=') return undefined;
  const json = text.slice(start).trimEnd().replaceAll('\n', ' ');
  if (!json.endsWith('}')) return undefined;
  const bytes = Buffer.from(`${json}\n`);
  scanner.open(bytes);
  if (scanner.line(0) < 0) return undefined;
  const record = LogRecord.of(json);
  return {
    format: 'json',
    text: (name) => record.text(name),
    json: (name) => record.json(name),
    keys: () => record.keys(),
    get inner() {
      return firstOf(record, SPELLINGS.message);
    },
    wraps: true,
  };
}
