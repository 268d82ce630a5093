// Changes the values of a JSON text, and of the JSON inside its strings. What stays the same keeps its spelling.

/** A `Place` is whatever a visitor needs to know of the way down to a value. */
export interface Visitor<Place> {
  /** The place of a member's value, or undefined to remove the member. */
  enter(outer: Place, key: string): Place | undefined;
  /** Likewise for the JSON that ends a string. `name` is the word before it, as in `name={…}` or `name: {…}`. */
  unwrap(place: Place, name: string | undefined): Place | undefined;
  /** The new text of a string or a number. `before` is the string before it in the same object or list. */
  value(text: string, place: Place, before: string | undefined): string;
  key?(key: string): string;
}

/** JSON in a string in JSON is followed so deep. Further down it is text like any other. */
const MAX_WRAPPINGS = 8;
const NAME_BEFORE = /([\w.@-]{1,100})["']? ?[=:] ?$/;

/** Just past the string that opens at `start`. A regular expression would run out of stack on a long one. */
function stringEnd(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); ; quote = json.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (json[quote - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
}

/** Where the comma or bracket is that ends the value after `start`. */
function memberEnd(json: string, start: number): number {
  for (let at = start, depth = 0; ; at++) {
    const character = json[at];
    if (character === '"') at = stringEnd(json, at) - 1;
    else if (character === '{' || character === '[') depth++;
    else if (character === ',' ? depth === 0 : (character === '}' || character === ']') && depth-- === 0) return at;
  }
}

/** Where the JSON object or list starts that ends a text, or -1. */
function jsonStart(text: string): number {
  const last = text.trimEnd().at(-1);
  const start = last === '}' ? text.indexOf('{') : last === ']' ? text.search(/\[(?=\s*["{])|^\[(?=\d)/) : -1;
  if (start < 0 || !/^.\s*["{\d]/.test(text.slice(start, start + 200))) return -1;
  try {
    JSON.parse(text.slice(start));
    return start;
  } catch {
    return -1;
  }
}

function rewriteString<Place>(
  text: string,
  place: Place,
  before: string | undefined,
  visitor: Visitor<Place>,
  wrappings: number,
): string {
  const start = wrappings < MAX_WRAPPINGS ? jsonStart(text) : -1;
  if (start < 0) return visitor.value(text, place, before);
  const [head, json] = [text.slice(0, start), text.slice(start)];
  const named = NAME_BEFORE.exec(head.slice(-110));
  const top = visitor.unwrap(place, named?.[1]);
  if (top === undefined) return visitor.value(head.slice(0, -named![0].length).trimEnd(), place, before);
  return (head && visitor.value(head, place, before)) + rewriteJson(json, top, visitor, wrappings + 1);
}

interface Level<Place> {
  place: Place;
  isObject: boolean;
  /** Where the comma before the present member is, or -1 if no member has been kept yet. */
  comma: number;
  before?: string;
  /** How often each changed key has come up, so that two of them never become one. */
  keys?: Map<string, number>;
}

/** `json` must be valid. A number that changes becomes a string. */
export function rewriteJson<Place>(json: string, top: Place, visitor: Visitor<Place>, wrappings = 0): string {
  const token = /["{}[\],]|-?\d[\d.eE+-]*/g;
  const outer: Level<Place>[] = [];
  let level: Level<Place> = { place: top, isObject: false, comma: -1 };
  let [result, copied, place, wantsKey] = ['', 0, top, false];
  const put = (start: number, end: number, text: string) => {
    result += json.slice(copied, start) + text;
    copied = end;
  };
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const { 0: found, index: start } = match;
    if (found === '{' || found === '[') {
      outer.push(level);
      level = { place, isObject: found === '{', comma: -1 };
      wantsKey = level.isObject;
    } else if (found === '}' || found === ']') level = outer.pop()!;
    else if (found === ',') {
      level.comma = start;
      place = level.place;
      wantsKey = level.isObject;
    } else if (found !== '"') {
      const changed = visitor.value(found, place, level.before);
      if (changed !== found) put(start, token.lastIndex, JSON.stringify(changed));
    } else {
      const end = stringEnd(json, start);
      const spelled = json.slice(start + 1, end - 1);
      const text: string = spelled.includes('\\') ? JSON.parse(json.slice(start, end)) : spelled;
      token.lastIndex = end;
      if (!wantsKey) {
        const changed = rewriteString(text, place, level.before, visitor, wrappings);
        if (changed !== text) put(start, end, JSON.stringify(changed));
        level.before = text;
        continue;
      }
      const inner = visitor.enter(level.place, text);
      if (inner === undefined) {
        // The member goes with the comma before it, or if it is the first, with the one after it.
        const stop = memberEnd(json, end);
        token.lastIndex = level.comma < 0 && json[stop] === ',' ? stop + 1 : stop;
        put(level.comma < 0 ? start : level.comma, token.lastIndex, '');
        continue;
      }
      [place, wantsKey] = [inner, false];
      const key = visitor.key?.(text) ?? text;
      if (key === text) continue;
      level.keys ??= new Map();
      const count = (level.keys.get(key) ?? 0) + 1;
      level.keys.set(key, count);
      put(start, end, JSON.stringify(count > 1 ? `${key} (${count})` : key));
    }
  }
  return copied === 0 ? json : result + json.slice(copied);
}

/** Changes each string, as a whole, and each number in a JSON value. */
export function changeTexts(json: string, change: (text: string) => string): string {
  return rewriteJson(json, true, { enter: () => true, unwrap: () => true, value: change }, MAX_WRAPPINGS);
}

/** The text of each string and number in a JSON value. */
export function textsIn(json: string): string[] {
  const texts: string[] = [];
  changeTexts(json, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
