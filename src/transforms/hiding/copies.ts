import type { Put } from './escapes.ts';

const WORD = /[\p{L}\d]+/gu;
/** Scripts that put no space between words have no edges to look for. */
const IN_WORD = /[\p{Lu}\p{Ll}\d]/u;
const COMMONPLACE = /^(?:.{0,2}|-?\d{1,4}(?:\.\d{1,3})?|true|false|null|none|nil|undefined|[^\p{L}\d]*)$/iu;
/** Up to this many values are each searched for. More are looked up by the words of the text. */
const FEW = 16;

/** Whether a value is likely to turn up by chance, as `200` and `true` are, so that only its name can identify it. */
export const isCommonplace = (value: string): boolean => COMMONPLACE.test(value);

/** Whether a value is no part of a longer word or number, such as `1.2.3.4` in `1.2.3.45`, or `45` in `10:45`. */
function standsAlone(text: string, start: number, end: number): boolean {
  const joins = (inner: number, step: number) => {
    const [own, next, further] = [text[inner]!, text[inner + step] ?? '', text[inner + 2 * step] ?? ''];
    if (IN_WORD.test(next)) return IN_WORD.test(own);
    return end - start < 7 && /[.:/_-]/.test(next) && /\d/.test(own) && /\d/.test(further);
  };
  return !joins(start, -1) && !joins(end - 1, 1);
}

/** Values that are to be hidden wherever else a record has them, each with what takes its place. */
export class Copies {
  private readonly replacements = new Map<string, string>();
  private byFirstWord: Map<string, Map<string, [offset: number, length: number]>> | undefined;

  get isEmpty(): boolean {
    return this.replacements.size === 0;
  }

  add(value: string, replacement: string): void {
    if (value !== '' && value !== replacement) this.replacements.set(value, replacement);
    this.byFirstWord = undefined;
  }

  has(value: string): boolean {
    return this.replacements.has(value);
  }

  search(text: string, put: Put): void {
    const offer = (start: number, end: number) => {
      const replacement = this.replacements.get(text.slice(start, end));
      if (replacement !== undefined && start >= 0 && standsAlone(text, start, end)) put(start, end, replacement);
    };
    if (this.replacements.size <= FEW) {
      for (const value of this.replacements.keys())
        for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length))
          offer(at, at + value.length);
      return;
    }
    this.byFirstWord ??= this.index();
    for (const { 0: word, index } of text.matchAll(WORD))
      for (const [offset, length] of this.byFirstWord.get(word)?.values() ?? [])
        offer(index - offset, index - offset + length);
  }

  private index() {
    const index: NonNullable<Copies['byFirstWord']> = new Map();
    for (const value of this.replacements.keys()) {
      const [first] = value.matchAll(WORD);
      if (!first) continue;
      const shapes = index.get(first[0]) ?? new Map();
      index.set(first[0], shapes.set(`${first.index} ${value.length}`, [first.index, value.length]));
    }
    return index;
  }
}
