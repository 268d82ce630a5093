/** Is told of each value in a text, from `start` up to `end`. */
export type Found = (start: number, end: number) => void;

/** One kind of value that can be masked. Its search takes linear time, whatever the text. */
export interface Kind {
  find(text: string, found: Found): void;
  /** For a kind that is known by its field's name: whether this is such a name, and which values count under it. */
  readonly names?: RegExp;
  readonly values?: RegExp;
  /** Fields whose values only look like this kind. */
  readonly spares?: RegExp;
  /** What takes a value's place. Without it, each letter and digit becomes a star, except those that are `shown`. */
  readonly hidden?: string;
  readonly shown?: readonly [first: number, last: number];
  /** The form that all spellings of one value share. */
  normal?(value: string): string;
  /** Not even a hash of it may be kept. */
  readonly neverHashed?: boolean;
}

/** Reports each match of a global pattern, or the part of it that follows its first group. */
export function findAll(pattern: RegExp, text: string, found: Found): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text))
    found(match.index + (match[1]?.length ?? 0), pattern.lastIndex);
}

export const digitsOf = (value: string): string => value.replace(/\D/g, '');
