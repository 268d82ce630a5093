import { reason, Trouble } from '../../base/errors.ts';
import { toNumber } from '../../base/number.ts';
import { compileRegex } from '../../base/regex.ts';
import { Zone } from '../../base/zone.ts';
import { severity } from '../../reading/levels.ts';
import { parseTime } from '../../reading/time/typed-time.ts';

export type Comparison = '=' | '<' | '<=' | '>' | '>=';

/** A filter as plain data. `a != b`, `a !~ b` and `a in (…)` are spelled with `not` and `or`. */
export type Expression =
  | { kind: 'and' | 'or'; terms: Expression[] }
  | { kind: 'not'; term: Expression }
  | { kind: 'word'; text: string }
  | { kind: 'present'; field: string }
  | { kind: 'match'; field: string; pattern: string }
  /** These two come from a list in a file, and the language has no words for them. */
  | { kind: 'listed'; field: string; values: string[] }
  | { kind: 'anywhere'; values: string[] }
  /** A `quoted` value is text even if it looks like a number. */
  | { kind: 'compare'; field: string; operator: Comparison; value: string; quoted: boolean };

const MAX_LENGTH = 100_000;
const MAX_DEPTH = 100;

/** A faulty filter. Its message shows the filter with the faulty part, from `start` to `end`, underlined. */
export class FilterError extends Trouble {
  constructor(
    readonly problem: string,
    source: string,
    readonly start: number,
    readonly end: number,
  ) {
    const from = Math.max(0, start - 60);
    const shown = source.slice(from, start + 60).replace(/\s/g, ' ');
    const columns = (text: string) => text.length + (text.match(/[\u2e80-\ud7a3\uff00-\uff60]/g)?.length ?? 0);
    const underline = '^'.repeat(Math.max(1, columns(source.slice(start, Math.min(end, start + 60)))));
    super(`${problem}\n    ${shown}\n    ${' '.repeat(columns(source.slice(from, start)))}${underline}`);
  }
}

export function parseFilter(source: string): Expression {
  if (source.length > MAX_LENGTH) throw new Trouble(`a filter can have at most ${MAX_LENGTH} characters`);
  return new FilterParser(source).whole();
}

/** The filter that holds where all of these do; undefined if there are none. */
export function allOf(terms: Expression[]): Expression | undefined {
  return terms.length > 1 ? { kind: 'and', terms } : terms[0];
}

/** Every node of a filter. */
export function nodesOf(expression: Expression): Expression[] {
  if ('terms' in expression) return [expression, ...expression.terms.flatMap(nodesOf)];
  return expression.kind === 'not' ? [expression, ...nodesOf(expression.term)] : [expression];
}

export function fieldsOf(expression: Expression): string[] {
  return [...new Set(nodesOf(expression).flatMap((node) => ('field' in node ? node.field : [])))];
}

const SPACE = /\s*/y;
const NAME = /(?:[^\s()=<>~!"']|!(?![=~]))(?:[^\s()=<>~!"]|!(?![=~]))*/y;
const VALUE = /[^\s()]+/y;
const LISTED_VALUE = /[^\s(),]+/y;
const OPERATOR = /[=<>~!]*[=<>~]/y;
const KEYWORDS = { and: /(?:and(?![^\s("'])|&&)/iy, or: /(?:or(?![^\s("'])|\|\|)/iy, not: /not(?![^\s("'])/iy };
const IN = /(not\s+)?in\s*\(/iy;

interface Token {
  text: string;
  quoted: boolean;
  start: number;
}

class FilterParser {
  private at = 0;

  constructor(private readonly source: string) {}

  whole(): Expression {
    if (this.peek() === undefined) this.fail('the filter is empty. Try a word, or level>=WARN');
    const expression = this.anyOf(0);
    if (this.peek() !== undefined) this.fail('this ) closes nothing');
    return expression;
  }

  private anyOf(depth: number): Expression {
    const terms = [this.allOf(depth)];
    while (this.take(KEYWORDS.or)) terms.push(this.allOf(depth));
    return terms.length > 1 ? { kind: 'or', terms } : terms[0]!;
  }

  private allOf(depth: number): Expression {
    const terms = [this.term(depth)];
    while (this.peek() !== undefined && this.peek() !== ')' && !this.sees(KEYWORDS.or)) {
      this.take(KEYWORDS.and);
      terms.push(this.term(depth));
    }
    return terms.length > 1 ? { kind: 'and', terms } : terms[0]!;
  }

  private term(depth: number): Expression {
    if (depth > MAX_DEPTH) this.fail(`a filter can nest at most ${MAX_DEPTH} deep`);
    if (this.take(KEYWORDS.not)) return { kind: 'not', term: this.term(depth + 1) };
    if (this.peek() === '(') {
      const opening = this.at++;
      const inner = this.anyOf(depth + 1);
      if (this.peek() !== ')') this.fail('this ( is never closed', opening, opening + 1);
      this.at++;
      return inner;
    }
    const keyword = this.sees(KEYWORDS.and) ?? this.sees(KEYWORDS.or);
    if (keyword)
      this.fail(
        `a term is missing before "${keyword}". To search for the word, quote it`,
        this.at,
        this.at + keyword.length,
      );
    if (this.sees(OPERATOR)) this.fail('a field name is missing before the operator. To search for the text, quote it');
    const name = this.token(NAME) ?? this.fail('a term is missing here, such as a word or status=500');

    const list = this.take(IN);
    if (list) return negatedIf(/^not/i.test(list), this.list(name.text));
    const operator = this.take(OPERATOR);
    return operator ? this.comparison(name.text, operator) : { kind: 'word', text: name.text };
  }

  private comparison(field: string, spelled: string): Expression {
    const operator = spelled === '==' ? '=' : spelled === '=~' ? '~' : spelled;
    const start = this.at - spelled.length;
    if (!['=', '!=', '<', '<=', '>', '>=', '~', '!~'].includes(operator)) {
      this.fail(`there is no operator ${spelled}. Use = != < <= > >= ~ or !~`, start, this.at);
    }
    const end = this.at;
    const spaced = this.peek() !== undefined && this.at > end;
    const value = spaced && (this.sees(KEYWORDS.and) || this.sees(KEYWORDS.or)) ? undefined : this.token(VALUE);
    if (!value)
      this.fail(`a value is missing after ${spelled}. Quote one that is empty or holds a bracket`, start, end);
    const negated = operator.startsWith('!');
    if (!operator.endsWith('~'))
      return negatedIf(negated, this.compare(field, (negated ? '=' : operator) as Comparison, value));
    try {
      compileRegex(value.text);
    } catch (error) {
      this.fail(reason(error), value.start, this.at);
    }
    return negatedIf(negated, { kind: 'match', field, pattern: value.text });
  }

  private compare(field: string, operator: Comparison, { text, quoted, start }: Token): Expression {
    if (text === '*' && !quoted && operator === '=') return { kind: 'present', field };
    if (field === 'level' && operator !== '=' && severity(text) === undefined && !/^\d+$/.test(text)) {
      this.fail(
        `${text} is not a level. Use TRACE, DEBUG, INFO, NOTICE, WARN, ERROR, CRITICAL or FATAL`,
        start,
        this.at,
      );
    }
    if (field === 'time' && operator !== '=' && toNumber(text) === undefined) {
      try {
        parseTime(text, Zone.utc);
      } catch (error) {
        this.fail(reason(error), start, this.at);
      }
    }
    return { kind: 'compare', field, operator, value: text, quoted };
  }

  private list(field: string): Expression {
    const opening = this.at - 1;
    const terms = [];
    do {
      terms.push(this.compare(field, '=', this.token(LISTED_VALUE) ?? this.fail('a value is missing in this list')));
    } while (this.take(/,/y));
    if (this.peek() === undefined) this.fail('this ( is never closed', opening, opening + 1);
    if (!this.take(/\)/y)) this.fail('expected a comma or ) in this list');
    return { kind: 'or', terms };
  }

  /** A quoted text, or else a bare one. Inside quotes a backslash is itself, unless a quote follows. */
  private token(bare: RegExp): Token | undefined {
    const quote = this.peek();
    const start = this.at;
    if (quote !== '"' && quote !== "'") {
      const text = this.take(bare);
      return text === undefined ? undefined : { text, quoted: false, start };
    }
    const whole = this.take(quote === '"' ? /"(?:[^"\\]|\\.)*"/sy : /'(?:[^'\\]|\\.)*'/sy);
    if (!whole) this.fail('this quote is never closed');
    return {
      text: whole.slice(1, -1).replace(/\\(.)/gs, (both, next) => (next === quote ? quote : both)),
      quoted: true,
      start,
    };
  }

  private peek(): string | undefined {
    SPACE.lastIndex = this.at;
    SPACE.test(this.source);
    this.at = SPACE.lastIndex;
    return this.source[this.at];
  }

  private sees(pattern: RegExp): string | undefined {
    this.peek();
    pattern.lastIndex = this.at;
    return pattern.exec(this.source)?.[0];
  }

  private take(pattern: RegExp): string | undefined {
    const text = this.sees(pattern);
    this.at += text?.length ?? 0;
    return text;
  }

  private fail(problem: string, start = this.at, end = start + 1): never {
    throw new FilterError(problem, this.source, start, end);
  }
}

function negatedIf(negated: boolean, term: Expression): Expression {
  return negated ? { kind: 'not', term } : term;
}
