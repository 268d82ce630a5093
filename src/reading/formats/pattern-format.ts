import { bareJson, type Layer } from './layer.ts';

type Derive = (group: (name: string) => string | undefined, text: string) => string | undefined;

/** A format as data. */
export interface FormatSpec {
  name: string;
  /** Its named groups are fields, but for those that start with `$`, which only `derived` sees. */
  pattern: string;
  /** Fields that are worked out from the groups, when asked for. */
  derived?: Record<string, Derive>;
  /** What the text after the match is: the message (the default), or more pairs of a line that stays whole. */
  rest?: 'message' | 'pairs';
  /** A dash stands for no value. */
  dashes?: boolean;
}

/** A format is looked for in this many characters at the start of a text. */
const MAX_HEADER = 65_536;

/** A format that is matched at the start of a text. */
export class PatternFormat {
  readonly groups = new Map<string, number>();
  readonly derived: Map<string, Derive>;
  readonly names: string[];
  private readonly regex: RegExp;

  constructor(readonly spec: FormatSpec) {
    // Numbered groups match faster than named ones. The patterns have no other capturing group.
    const numbered = spec.pattern.replace(/\(\?<([\w$.]+)>/g, (_, name: string) => {
      this.groups.set(name, this.groups.size + 1);
      return '(';
    });
    this.regex = new RegExp(`^(?:${numbered})`);
    this.derived = new Map(Object.entries(spec.derived ?? {}));
    const fields = [...this.groups.keys(), ...this.derived.keys(), ...(spec.rest === 'pairs' ? [] : ['message'])];
    this.names = [...new Set(fields)].filter((name) => !name.startsWith('$'));
  }

  read(text: string): Layer | undefined {
    const match = this.regex.exec(text.length > MAX_HEADER ? text.slice(0, MAX_HEADER) : text);
    return match ? new MatchLayer(this, match, text) : undefined;
  }
}

class MatchLayer implements Layer {
  constructor(
    private readonly of: PatternFormat,
    private readonly match: RegExpExecArray,
    private readonly whole: string,
  ) {}

  get format(): string {
    return this.of.spec.name;
  }

  get inner(): string {
    return (this.group('message') ?? '') + this.whole.slice(this.match[0].length);
  }

  get hasTimeAndLevel(): boolean {
    return this.group('time') !== undefined && this.group('level') !== undefined;
  }

  get wraps(): boolean {
    return this.of.spec.rest !== 'pairs';
  }

  text(name: string): string | undefined {
    const { derived, spec } = this.of;
    if (name === 'message') return this.wraps ? this.inner : undefined;
    const derive = derived.get(name);
    const text = derive ? derive((group) => this.group(group), this.whole) : this.group(name);
    return text === '-' && spec.dashes ? undefined : text;
  }

  json(name: string): string | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : bareJson(name, text);
  }

  keys(): string[] {
    return this.of.names.filter((name) => this.text(name) !== undefined);
  }

  private group(name: string): string | undefined {
    const number = this.of.groups.get(name);
    return number === undefined ? undefined : this.match[number];
  }
}
