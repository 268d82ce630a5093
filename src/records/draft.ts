import { KEY_END, KEY_START, VALUE_END, VALUE_START } from './kernels/json-scanner.ts';
import { LogRecord } from './record.ts';

interface Member {
  name: string;
  /** The space before its comma, the text from that comma to its key's closing quote, and from there to its value. */
  gap: string;
  key: string;
  colon: string;
  json: string;
}

/** A record being changed. What is not changed leaves byte for byte, in its place. Values are JSON texts. */
export class Draft {
  private members: Member[] = [];
  /** Of a repeated key the last counts, as in `JSON.parse`. */
  private readonly named = new Map<string, Member>();
  /** For a dropped name, how many members there were then. Those of them that have the name are left out. */
  private readonly dropped = new Map<string, number>();
  private closing = '}';

  constructor(record?: LogRecord) {
    if (!record) return;
    const { slots } = record;
    const between = (start: number, end: number) => record.batch.text.slice(start, end);
    let at = record.start + 1;
    for (const slot of record.fieldSlots()) {
      const [keyStart, keyEnd] = [slots[slot + KEY_START]! - 1, slots[slot + KEY_END]! + 1];
      const indent = between(at, keyStart);
      this.push({
        name: record.keyAt(slot),
        gap: indent.slice(0, Math.max(0, indent.indexOf(','))),
        key: indent.slice(indent.indexOf(',') + 1) + record.batch.bytes.toString('utf8', keyStart, keyEnd),
        colon: between(keyEnd, slots[slot + VALUE_START]!),
        json: record.jsonAt(slot),
      });
      at = slots[slot + VALUE_END]!;
    }
    this.closing = between(at, record.end - 1);
  }

  /** From the JSON text of an object. */
  static of(json: string): Draft {
    return new Draft(LogRecord.of(json));
  }

  names(): string[] {
    return [...new Set(this.kept().map(({ name }) => name))];
  }

  get(name: string): string | undefined {
    return this.named.get(name)?.json;
  }

  /** Gives a field a value. A different earlier value is not lost: it moves to `_name`. */
  add(name: string, json: string): this {
    const earlier = this.get(name);
    this.replace(name, json);
    return earlier === undefined || earlier === json ? this : this.add(`_${name}`, earlier);
  }

  /** Gives a field a value if it has none. Otherwise a different value goes to `_name`. */
  offer(name: string, json: string): this {
    const earlier = this.get(name);
    if (earlier === undefined || earlier === 'null') return this.replace(name, json);
    return earlier === json ? this : this.offer(`_${name}`, json);
  }

  /** Gives a field a value, forgetting any earlier one. */
  replace(name: string, json: string): this {
    const member = this.named.get(name);
    if (member) member.json = json;
    else this.push({ name, gap: '', key: JSON.stringify(name), colon: ':', json });
    return this;
  }

  drop(name: string): this {
    if (this.named.delete(name)) this.dropped.set(name, this.members.length);
    return this;
  }

  /** Renames a field in its place. A field that already has the new name moves to `_name`. */
  rename(from: string, to: string): this {
    const member = this.named.get(from);
    if (!member || from === to) return this;
    this.rename(to, `_${to}`).drop(member.name);
    this.members = this.kept(member);
    this.dropped.clear();
    this.named.set(to, Object.assign(member, { name: to, key: JSON.stringify(to) }));
    return this;
  }

  toString(): string {
    const members = this.kept().map(({ gap, key, colon, json }, at) => (at > 0 ? `${gap},` : '') + key + colon + json);
    return `{${members.join('')}${this.closing}`;
  }

  private push(member: Member): void {
    this.members.push(member);
    this.named.set(member.name, member);
  }

  private kept(spared?: Member): Member[] {
    const { members, dropped } = this;
    if (dropped.size === 0) return members;
    return members.filter((member, at) => member === spared || at >= (dropped.get(member.name) ?? 0));
  }
}
