import { toNumber } from '../../base/number.ts';
import { compileRegex, mayBacktrack } from '../../base/regex.ts';
import { escapeRegex } from '../../base/text.ts';
import { Zone } from '../../base/zone.ts';
import { normalLevel, severity } from '../../reading/levels.ts';
import { parseInstant } from '../../reading/time/instants.ts';
import type { Fields } from '../../records/record.ts';
import { type Comparison, type Expression, nodesOf } from './syntax.ts';

export type Predicate = (fields: Fields) => boolean;

export interface EvaluateOptions {
  /** For `=` and `~`. Bare words ignore case anyway. */
  ignoreCase?: boolean;
  /** Of times that name none. */
  zone?: Zone;
}

/** The one evaluator of the filter language. A test of an absent or null field is false. */
export function compileFilter(node: Expression, options: EvaluateOptions = {}): Predicate {
  switch (node.kind) {
    case 'and':
    case 'or': {
      const terms = node.terms.map((term) => compileFilter(term, options));
      const decisive = node.kind === 'or';
      return (fields) => {
        for (const term of terms) if (term(fields) === decisive) return decisive;
        return !decisive;
      };
    }
    case 'not': {
      const term = compileFilter(node.term, options);
      return (fields) => !term(fields);
    }
    case 'word': {
      const word = new RegExp(escapeRegex(node.text), 'i');
      const test = (text: string) => word.test(text);
      return (fields) => fields.someValue(test);
    }
    case 'present':
      return onField(node.field, () => true);
    case 'match': {
      const regex = compileRegex(node.pattern, options.ignoreCase ? 'i' : '');
      return onField(node.field, (text) => regex.test(text));
    }
    case 'compare':
      return onField(node.field, comparer(node, options));
  }
}

/** The patterns in a filter that need `forEachGuarded` around its predicate. */
export function riskyPatterns(expression: Expression): string[] {
  return nodesOf(expression).flatMap((node) =>
    node.kind === 'match' && mayBacktrack(compileRegex(node.pattern)) ? node.pattern : [],
  );
}

function onField(field: string, test: (text: string) => boolean): Predicate {
  return (fields) => {
    const text = fields.text(field);
    return text !== undefined && test(text);
  };
}

/** Each is false for NaN, which stands for values that cannot be compared. */
const HOLDS: Record<Comparison, (order: number) => boolean> = {
  '=': (order) => order === 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

const INTEGER = /^-?\d+$/;
const PADDED = /^0\d/;

function comparer(node: Expression & { kind: 'compare' }, { ignoreCase, zone = Zone.local }: EvaluateOptions) {
  const { field, operator, value, quoted } = node;
  const holds = HOLDS[operator];
  const by = (measure: (text: string) => number | undefined) => {
    const wanted = measure(value);
    return wanted === undefined ? undefined : (text: string) => holds((measure(text) ?? Number.NaN) - wanted);
  };

  const level = normalLevel(value);
  if (field === 'level' && operator === '=') return (text: string) => text === level || normalLevel(text) === level;
  const special =
    field === 'level' ? by(severity) : field === 'time' ? by((text) => parseInstant(text, zone)) : undefined;
  if (special) return special;

  // 007 and 7 are different ids, and so are two that differ only past a double's precision.
  const numeric = operator === '=' && (quoted || PADDED.test(value)) ? undefined : by(toNumber);
  if (numeric && INTEGER.test(value) && !Number.isSafeInteger(Number(value))) {
    const wanted = BigInt(value);
    return (text: string) =>
      text.length < 400 && INTEGER.test(text) ? holds(Number(BigInt(text) - wanted)) : numeric(text);
  }
  if (numeric)
    return operator === '=' ? (text: string) => text === value || (!PADDED.test(text) && numeric(text)) : numeric;

  const wanted = ignoreCase ? value.toLowerCase() : value;
  return (text: string) => {
    const folded = ignoreCase ? text.toLowerCase() : text;
    return holds(folded === wanted ? 0 : folded < wanted ? -1 : 1);
  };
}
