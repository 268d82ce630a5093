import { createContext, Script } from 'node:vm';
import { errorCode, reason, Trouble } from './errors.ts';

/** How long one record may keep a user's regular expression busy. */
export const REGEX_LIMIT_MS = 500;

/** Compiles a user's pattern. Takes a leading `(?i)`, `(?s)` or `(?m)`, `(?P<name>` and `[[:digit:]]` as grep and Java do. */
export function compileRegex(pattern: string, flags = ''): RegExp {
  const [prefix = '', inline = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(prefix.length)
    .replaceAll('(?P<', '(?<')
    .replace(/\[:(\w+):\]/g, (whole, name: string) => POSIX_CLASSES.get(name) ?? whole);
  const unicode = /\\p\{|\\u\{/i.test(source) ? 'u' : '';
  try {
    return new RegExp(source, [...new Set(flags + inline + unicode)].join(''));
  } catch (error) {
    throw new Trouble(`'${pattern}' is not a regular expression: ${reason(error).split(': ').pop()?.toLowerCase()}`);
  }
}

const POSIX_CLASSES = new Map([
  ['alnum', 'a-zA-Z0-9'],
  ['alpha', 'a-zA-Z'],
  ['blank', ' \\t'],
  ['digit', '0-9'],
  ['lower', 'a-z'],
  ['punct', '!-/:-@\\[-`{-~'],
  ['space', '\\s'],
  ['upper', 'A-Z'],
  ['xdigit', '0-9a-fA-F'],
]);

/** False only if the pattern has too little choice to backtrack for long, which saves guarding it. */
export function mayBacktrack({ source }: RegExp): boolean {
  const bare = source.replace(/\\./g, '');
  return /[*+]|,\d*\}|\)\{/.test(bare) || bare.replace(/[^?|]/g, '').length > 8;
}

let sandbox: { script: Script; context: { work?: () => void } } | undefined;
let runaway: ((stuck: boolean) => void) | undefined;

/** The listener hears when a batch goes on after a record has outlasted the limit, and again when the batch is over. */
export function onRunaway(listener: (stuck: boolean) => void): void {
  runaway = listener;
}

/**
 * Calls `body(i)` for each i below `count`, and `onStuck(i)` for one that outlasts the limit.
 * `body` can be cut off at any point and called again, so it may only compute and store its own result.
 */
export function forEachGuarded(count: number, body: (index: number) => void, onStuck: (index: number) => void): void {
  sandbox ??= { script: new Script('work()'), context: createContext({}) };
  let index = 0;
  let suspect = -1;
  let stuck = false;
  sandbox.context.work = () => {
    for (; index < count; index++) body(index);
  };
  try {
    while (index < count) {
      try {
        sandbox.script.runInContext(sandbox.context, { timeout: REGEX_LIMIT_MS });
      } catch (error) {
        if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' && !(error instanceof RangeError)) throw error;
        // The first timeout may be the fault of the records before it, or of a paused machine.
        if (suspect !== index || index >= count) {
          suspect = index;
          continue;
        }
        onStuck(index++);
        if (!stuck) runaway?.(true);
        stuck = true;
      }
    }
  } finally {
    if (stuck) runaway?.(false);
  }
}

export function runawayMessage(patterns: readonly string[], fate?: string): string {
  const named = patterns.map((pattern) => `'${pattern}'`).join(' or ');
  const record = fate ? `one record, which ${fate}` : 'one record';
  return `stopped ${named} after ${REGEX_LIMIT_MS} ms on ${record}. Remove nested repeats such as (a+)*.`;
}
