// Tells what only restates the question, or describes the matching records, from what may be their cause.
import { type Expression, fieldsOf, nodesOf } from '../../language/filter/syntax.ts';
import { LOGGED } from '../../reading/event.ts';
import { SPELLINGS } from '../../reading/formats/layer.ts';
import { textOf } from '../../records/fields.ts';
import type { Column } from './columns.ts';
import type { Counts } from './evidence.ts';
import type { Trait } from './traits.ts';

/** These match the words of a field's name. */
const OUTCOME =
  /(?:^| )(?:level|levelno|severity|priority|status|result|outcome|success|ok|failed|(?:^|(?:response|http|exit|return) )code)(?: (?:text|class|name|number|no|code|group|family))?$/;
const OWN_OUTCOME = /^(?:(?:http|response|upstream|log) )*(?:level|status|result|outcome)(?: |$)/;
const RESPONSE_SIZE = /^(?:(?:http|response|resp|body) )*(?:bytes(?: sent| out)?|size|length)$/;
const DURATION = /(?:^| )(?:duration|latency|elapsed|took|time)(?: |$)/;
const WORDING = /(?:^| )(?:message|logger|caller|exception|error|err|stack|reason)(?: |$)/;
const FAILURE = /^(?:fail(?:ed|ure)?|error|unsuccessful)$/;
/** An error page is smaller than this. */
const SMALL_BYTES = 4096;
/** How many times commoner among the matches a trait is, if it is theirs alone or mostly theirs. */
const TIMES = { alone: 200, mostly: 10 };

const wordsOf = (text: string): string[] =>
  (text.match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? []).map((word) => word.toLowerCase());
const isNamed = (field: string, names: RegExp) => names.test(wordsOf(field).join(' '));
const meaningOf = (name: string) =>
  name === LOGGED || SPELLINGS.message.includes(name) ? 'message' : SPELLINGS.level.includes(name) ? 'level' : name;

export interface Asked {
  expression?: Expression | undefined;
  /** If any are given, only these fields are weighed. */
  fields?: readonly string[] | undefined;
  ignore?: readonly string[] | undefined;
}

/** What the question tests can only restate it, and a file's name mostly says when it was rotated. */
export function weighedFields({ expression, fields = [], ignore = [] }: Asked): (field: string) => boolean {
  const among = (names: readonly string[], field: string) =>
    names.some((name) => field === name || field.startsWith(`${name}.`));
  if (fields.length > 0) return (field) => among(fields.map(meaningOf), field) && !among(ignore, field);
  const left = [...ignore, ...(expression ? fieldsOf(expression) : []), 'file'].map(meaningOf);
  return (field) => !field.startsWith('@') && !among(left, field);
}

/** Of one field's traits, leaves out those that restate the filter, and marks those that describe its matches. */
export function screened(traits: Trait[], column: Column, all: Counts, expression: Expression | undefined): Trait[] {
  const { field } = column;
  const tested = (expression ? fieldsOf(expression) : []).map(meaningOf);
  const sought = (expression ? nodesOf(expression) : []).flatMap((node) =>
    node.kind === 'word' ? node.text.toLowerCase() : [],
  );
  // Nothing restates a range of time.
  if (sought.length === 0 && tested.every((name) => name === 'time')) return traits;
  const aboutOutcome = tested.some((name) => isNamed(name, OUTCOME));
  const isTheirs = ({ matching, rest }: Counts, times: number) => rest / all.rest <= matching / all.matching / times;
  /** The share of the matches that have a trait which is so many times commoner among them. */
  const covered = (times: number) =>
    traits.reduce((sum, trait) => sum + (isTheirs(trait, times) ? trait.matching : 0), 0) / all.matching;
  const decides = covered(TIMES.alone) >= 0.9;
  const isSize = aboutOutcome && isNamed(field, RESPONSE_SIZE);

  if (decides && isNamed(field, OUTCOME)) return [];
  if (aboutOutcome && isNamed(field, OWN_OUTCOME) && covered(TIMES.mostly) >= 0.9) return [];
  if (decides && (isFlag(column) || tested.some((name) => shareAWord(name, field)))) return [];
  if (decides && isSize && traits.every((trait) => isSmall(trait) || !isTheirs(trait, TIMES.alone))) return [];
  const describes =
    column.codes.subarray(all.matching).reduce((count, code) => count + Math.sign(code), 0) <= 0.005 * all.rest ||
    (decides && isNamed(field, WORDING)) ||
    (aboutOutcome && isNamed(field, DURATION) && covered(TIMES.alone) >= 0.5);

  const restates = (trait: Trait) => {
    const text = textIn(trait)?.toLowerCase() ?? '';
    const isAll = decides && trait.matching >= 0.9 * all.matching;
    return sought.some((word) => text.includes(word)) || (isAll && saysOnlyThatItFailed(text));
  };
  return traits
    .filter((trait) => !restates(trait))
    .map((trait) => ({ ...trait, describes: trait.describes || describes || (isSize && isSmall(trait)) }));
}

const textIn = ({ tests: [test] }: Trait) => ('code' in test! ? textOf(test.column.values[test.code]) : undefined);

/** A field such as `is_error` or `slow`. Another that is true or false, such as `canary`, can be a cause. */
const isFlag = ({ field, values }: Column) =>
  values.length <= 3 && isNamed(field, /^(?:(?:is|has) )?(?:err|error|failure|slow)$/) && values.includes('true');

/** As `latency_ms` and `latency_bucket` do. A unit or the name of a parent is too little to have in common. */
function shareAWord(a: string, b: string): boolean {
  const [ours, theirs] = [a, b].map((name) => wordsOf(name.slice(name.lastIndexOf('.') + 1)));
  return ours![0] !== undefined && ours![0] === theirs![0] && !/^(?:request|response|http|upstream)$/.test(ours![0]);
}

function isSmall(trait: Trait): boolean {
  const test = trait.tests[0]!;
  return ('range' in test ? test.range.below : Number(textIn(trait) ?? 0)) <= SMALL_BYTES;
}

/** As `request failed` and `Internal Server Error` do. */
function saysOnlyThatItFailed(text: string): boolean {
  const words = wordsOf(text).filter(
    (word) => !/^(?:request|call|internal|server|with|status|in|ms|after)$/.test(word),
  );
  return words.length > 0 && words.every((word) => FAILURE.test(word));
}
