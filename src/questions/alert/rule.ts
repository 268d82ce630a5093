// What an alert watches for, and what it says.
import { Trouble } from '../../base/errors.ts';
import { toNumber } from '../../base/number.ts';
import type { Expression } from '../../language/filter/syntax.ts';

/** A number of records, or with `isShare` a part of them from 0 to 1. */
export interface Limit {
  amount: number;
  isShare: boolean;
}

/** Plain data, which can be stored. With neither limit, one matching record is enough. */
export interface AlertRule {
  expression?: Expression | undefined;
  /** In milliseconds. */
  window: number;
  by?: readonly string[] | undefined;
  above?: Limit | undefined;
  below?: Limit | undefined;
  /** The fewest records that a window must have for a share to be judged. */
  minCount?: number | undefined;
  newPatterns?: boolean | undefined;
  name?: string | undefined;
}

export const DEFAULT_MIN_COUNT = 10;
/** A window slides in this many steps. Step `n` is the time from `n` to `n + 1` times their length. */
export const STEPS = 12;

/** An alert starts or stops firing. */
export interface Change {
  time: number;
  firing: boolean;
  /** The JSON of each `by` field, a line each. */
  group: string;
  figures: Record<string, string | number>;
  /** What was found, in words. */
  finding: string;
}

/** Counts records by step, and says what changes as time goes on. */
export interface Watch<Saved = unknown> {
  /** The steps up to and including `last` are whole, and those after it up to `partial` are still filling. */
  judge(last: number, partial: number): Change[];
  /** The log's time has gone back to this step. */
  rewind(step: number): void;
  saved(): Saved;
}

/** Reads `10` or `5%`. */
export function parseLimit(text: string): Limit {
  const isShare = text.endsWith('%');
  const amount = toNumber(isShare ? text.slice(0, -1).trim() : text) ?? -1;
  if (amount < 0 || (isShare ? amount > 100 : !Number.isInteger(amount)))
    throw new Trouble('expected a whole number of records, such as 10, or a share, such as 5%');
  return { amount: isShare ? Number((amount / 100).toPrecision(15)) : amount, isShare };
}

export const shownShare = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;
export const shownLimit = ({ amount, isShare }: Limit): string => (isShare ? shownShare(amount) : String(amount));
