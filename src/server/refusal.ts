import { Trouble } from '../base/errors.ts';
import { FilterError } from '../language/filter/syntax.ts';
import type { Problem } from './shapes.ts';

/** Trouble with an HTTP status of its own. Any other `Trouble` is a 400. */
export class Refusal extends Trouble {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function problemOf(error: Trouble): Problem {
  return error instanceof FilterError
    ? { error: error.problem, start: error.start, end: error.end }
    : { error: error.message };
}

/** Parses an input, and names it if it is faulty. Undefined if it is absent or blank. */
export function given<Value>(name: string, text: string | undefined, parse: (text: string) => Value) {
  try {
    return text?.trim() ? parse(text) : undefined;
  } catch (error) {
    throw error instanceof Trouble ? new Trouble(`${name}: ${problemOf(error).error}`) : error;
  }
}

export function checkRoom(items: readonly unknown[], most: number, what: string): void {
  if (items.length >= most) throw new Refusal(409, `there can be at most ${most} ${what}. Remove one first.`);
}

export function titled<Item extends { title: string }>(item: Item): Item {
  if (!item.title.trim()) throw new Trouble('a title cannot be blank');
  return { ...item, title: item.title.trim() };
}

export function withId<Item extends { id: string }>(items: readonly Item[], id: string, what: string): Item {
  const found = items.find((item) => item.id === id);
  if (!found) throw new Refusal(404, `there is no such ${what}. It may have been deleted.`);
  return found;
}
