/** Values by name. `a.b` is a literal key if there is one, else a nested field. */
export interface Fields {
  /** A string's text, or the exact JSON of any other value. Undefined if the field is absent or null. */
  text(name: string): string | undefined;
  /** The value exactly as it is written in JSON. */
  json(name: string): string | undefined;
  /** Whether the text of any value, at any depth, passes the test. Leaves out `file` and the `@` keys. */
  someValue(test: (text: string) => boolean): boolean;
}

/** The text of a value, as `Fields.text` gives it, from its JSON. */
export function textOf(json: string | undefined): string | undefined {
  return json === 'null' ? undefined : json?.startsWith('"') ? JSON.parse(json) : json;
}

/** The JSON of each member of a JSON array, exactly as it is written. */
export function membersOf(list: string): string[] {
  const members: string[] = [];
  for (let at = 0, start = 1, depth = 0; at < list.length; at++) {
    const character = list[at]!;
    if (character === '"') for (at++; at < list.length && list[at] !== '"'; at++) at += Number(list[at] === '\\');
    else if (character === '[' || character === '{') depth++;
    else if (character === ',' ? depth === 1 : (character === ']' || character === '}') && --depth === 0) {
      members.push(list.slice(start, at).trim());
      start = at + 1;
    }
  }
  return members.filter(Boolean);
}
