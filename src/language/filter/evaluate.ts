import { compileRegex, mayBacktrack } from '../../base/regex.ts';
import { escapeRegex } from '../../base/text.ts';
import { type CompareOptions, orderAgainst } from '../../reading/value/compare.ts';
import { type Fields, membersOf, textOf } from '../../records/fields.ts';
import { holdsAnyOf } from './any-of.ts';
import { type Comparison, type Expression, nodesOf } from './syntax.ts';

export type Predicate = (fields: Fields) => boolean;

/** The one evaluator of the filter language. A test of an absent or null field is false. */
export function compileFilter(node: Expression, options: CompareOptions = {}): Predicate {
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
    case 'listed':
    case 'anywhere': {
      const folded = (text: string) => (options.ignoreCase ? text.toLowerCase() : text);
      const values = node.values.map(folded);
      if (node.kind === 'listed') {
        const listed = new Set(values);
        return onField(node.field, (text) => listed.has(folded(text)));
      }
      const holds = holdsAnyOf(values);
      const test = (text: string) => holds(folded(text));
      return (fields) => fields.someValue(test);
    }
    case 'present':
      return onField(node.field, () => true);
    case 'match': {
      const regex = compileRegex(node.pattern, options.ignoreCase ? 'i' : '');
      return onField(node.field, (text) => regex.test(text));
    }
    case 'compare': {
      const holds = HOLDS[node.operator];
      const order = orderAgainst({ ...node, equality: node.operator === '=' }, options);
      return onField(node.field, (text) => holds(order(text)));
    }
  }
}

/** The patterns in a filter that need `forEachGuarded` around its predicate. */
export function riskyPatterns(expression: Expression): string[] {
  return nodesOf(expression).flatMap((node) =>
    node.kind === 'match' && mayBacktrack(compileRegex(node.pattern)) ? node.pattern : [],
  );
}

/** A list passes if it does as a whole, or if one of its members does. */
function onField(field: string, test: (text: string) => boolean): Predicate {
  const passes = (text: string | undefined) => text !== undefined && test(text);
  return (fields) => {
    const text = fields.text(field);
    if (text === undefined) return false;
    if (test(text)) return true;
    return text.startsWith('[') && fields.json(field) === text && membersOf(text).map(textOf).some(passes);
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
