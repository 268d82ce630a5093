import { uncoloured } from '../../base/text.ts';
import { Scanner } from '../../records/kernels/json-scanner.ts';
import { LogRecord } from '../../records/record.ts';
import type { TimeOptions, TimeReader } from '../time/time-reader.ts';
import { type Lacks, readGeneral } from './general.ts';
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
/** Every known format but the access log opens in one of these ways. Most messages are spared trying each. */
const MAY_BE_KNOWN = /^(?:[\d[<#]|[A-Z]{3,11}:|[IWEF]\d|\S{3,5} [ \d]?\d \d)/;
const MAY_BE_ACCESS = /\[\d\d?\//;
const scanner = new Scanner();
let known: PatternFormat[] | undefined;

/** Finds the layers of a text, one at a time and with no memory of other lines. */
export class LineParser {
  private readonly pairs: PairReader;

  /** `lacks` says what the record and the layers found so far leave open. */
  constructor(
    private readonly options: ParseOptions,
    private readonly times: TimeReader,
    private readonly lacks: () => Lacks,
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
    return format === 'general' ? readGeneral(text, this.times, { time: true, level: true }) : matchKnown(text, format);
  }

  /** The layer inside another. */
  next({ inner, wraps }: Layer): Layer | undefined {
    if (!inner) return undefined;
    const text = uncoloured(inner);
    return wraps ? this.detect(text) : (readJson(text) ?? this.pairs.read(text));
  }

  private detect(text: string): Layer | undefined {
    const known =
      (text.startsWith('{') ? readJson(text) : undefined) ??
      (MAY_BE_KNOWN.test(text) ? matchKnown(text) : MAY_BE_ACCESS.test(text) ? matchKnown(text, 'access') : undefined);
    if (known) return known;
    const lacks = this.lacks();
    if (!lacks.time && !lacks.level) return this.pairsOrJson(text);
    const pairs = OPENS_WITH_PAIR.test(text) ? this.pairs.read(text) : undefined;
    const isLogfmt = pairs && (firstOf(pairs, SPELLINGS.time) ?? firstOf(pairs, SPELLINGS.level)) !== undefined;
    return isLogfmt
      ? pairs
      : (readGeneral(text, this.times, lacks) ?? readJson(text) ?? pairs ?? this.pairs.read(text));
  }

  /** A line of pairs may end in a brace, and is pairs all the same if it has a message. */
  private pairsOrJson(text: string): Layer | undefined {
    const json = readJson(text);
    const pairs = json && !OPENS_WITH_PAIR.test(text) ? undefined : this.pairs.read(text);
    return pairs?.wraps ? pairs : (json ?? pairs);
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

/** The record that a text is, if it is one JSON object. */
export function recordIn(text: string): LogRecord | undefined {
  const json = text.trim().replaceAll('\n', ' ');
  if (!json.startsWith('{') || !json.endsWith('}')) return undefined;
  scanner.open(Buffer.from(`${json}\n`));
  return scanner.line(0) < 0 ? undefined : LogRecord.of(json);
}

/** A JSON object that ends the text, unless it is the value of a pair. After a sentence, it leaves the sentence be. */
function readJson(text: string): Layer | undefined {
  const start = text.indexOf('{');
  const record = start < 0 || text[start - 1] === '=' ? undefined : recordIn(text.slice(start));
  if (!record) return undefined;
  return {
    format: 'json',
    text: (name) => record.text(name),
    json: (name) => record.json(name),
    keys: () => record.keys(),
    get inner() {
      return firstOf(record, SPELLINGS.message);
    },
    wraps: /^\s*(?:@cee: ?)?$/.test(text.slice(0, start)),
  };
}
