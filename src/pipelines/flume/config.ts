import { type Pair, parseLines } from 'dot-properties';
import { Trouble } from '../../base/errors.ts';
import { excerpt } from '../../base/text.ts';

const MAX_NAMES = 200;
const SECRET = /(password|secret|token|jaas\.config)[\w-]{0,30}$/i;

interface Setting {
  readonly value: string;
  readonly line: number;
  used: boolean;
}

/** The settings of one agent, and all that there is to say about their translation. */
export class Agent {
  readonly name: string;
  /** What has been translated, but works differently. */
  readonly notes = new Set<string>();
  /** What has not been translated. */
  readonly problems = new Set<string>();
  /** By key, without the agent's name. */
  readonly settings = new Map<string, Setting>();

  /** `text` is a file of Java properties. With no `name` it must have one agent. */
  constructor(text: string, name: string | undefined, environment: NodeJS.ProcessEnv) {
    const all = readProperties(text);
    const agents = [...new Set(all.flatMap(({ key }) => /^([^.]+)\.(?:sources|channels|sinks)$/.exec(key)?.[1] ?? []))];
    if (agents.length === 0) throw new Trouble('it describes no agent: no line is like a1.sources = s1');
    if (name === undefined ? agents.length > 1 : !agents.includes(name))
      throw new Trouble(`its agents are ${agents.slice(0, 20).join(', ')}. Choose one with --agent.`);
    this.name = name ?? agents[0]!;
    const others = new Set(agents.filter((each) => each !== this.name));
    for (const { key, value, line } of all) {
      if (others.has(key.split('.', 1)[0]!)) continue;
      if (!key.startsWith(`${this.name}.`)) {
        this.problems.add(`line ${line}: ${excerpt(key)} belongs to no agent`);
        continue;
      }
      const own = key.slice(this.name.length + 1);
      const earlier = this.settings.get(own);
      const filled = SECRET.test(key) ? value : this.expanded(value, line, environment);
      if (earlier && earlier.value !== filled) this.notes.add(`line ${line} replaces line ${earlier.line}, ${key}`);
      this.settings.set(own, { value: filled, line, used: false });
    }
  }

  get root(): Component {
    return new Component(this, '', this.name, `agent ${this.name}`);
  }

  /** Call last, so that no setting is dropped silently. */
  refuseUnused(): void {
    for (const [key, { value, line, used }] of this.settings) {
      const shown = SECRET.test(key) ? '' : ` = ${excerpt(value)}`;
      if (!used) this.problems.add(`line ${line}: ${this.name}.${key}${shown} is unknown here, or is not in use`);
    }
  }

  /** Capitals tell a variable from a group of a replacement, which is written in the same way. */
  private expanded(value: string, line: number, environment: NodeJS.ProcessEnv): string {
    return value.replace(
      /\$\{(?:(env|sys):([\w.]+)|([A-Z][A-Z\d_]*))(?::-([^${}]*))?\}/g,
      (whole, kind, long, short, fallback) => {
        const found = (kind === 'sys' ? undefined : environment[long ?? short]) ?? fallback;
        if (typeof found !== 'string') {
          this.problems.add(`line ${line}: ${whole} has no value. Give it one, and import again.`);
          return whole;
        }
        this.notes.add(`line ${line}: ${whole} is fixed at the value that it had at the import`);
        return found;
      },
    );
  }
}

function readProperties(source: string): { key: string; value: string; line: number }[] {
  const text = source.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  let [line, at] = [1, 0];
  return parseLines(text, true).flatMap((node) => {
    if (node.type !== 'PAIR') return [];
    for (; at < node.range[0]; at++) if (text[at] === '\n') line++;
    const { key, value } = node as Pair;
    if (value.includes('\0') || key.includes('\0'))
      throw new Trouble(`line ${line} has a NUL character. Is it UTF-8 text?`);
    return [{ key, value: value.trim(), line }];
  });
}

/** A source, channel, sink or part of one. Reading a setting marks it as dealt with. */
export class Component {
  constructor(
    private readonly agent: Agent,
    private readonly prefix: string,
    readonly name: string,
    readonly label: string,
  ) {}

  /** In lower case, and a class of Flume's own without its package: `taildirsource`. */
  get type(): string {
    const type = this.get('type') ?? '';
    return (type.startsWith('org.apache.flume.') ? type.replace(/^.*\.|\$Builder$/g, '') : type).toLowerCase();
  }

  /** The first of the keys that has a value. The others are its older names. */
  get(...keys: string[]): string | undefined {
    const found = keys.flatMap((key) => this.agent.settings.get(this.prefix + key) ?? []);
    for (const setting of found) setting.used = true;
    return found.find(({ value }) => value !== '')?.value;
  }

  need(...keys: string[]): string {
    const value = this.get(...keys);
    if (value === undefined) this.refuse(`${keys[0]} is missing`);
    return value ?? 'MISSING';
  }

  flag(key: string, usual: boolean): boolean {
    const value = this.get(key)?.toLowerCase() ?? String(usual);
    if (value !== 'true' && value !== 'false') this.refuse(`${key} is neither true nor false`);
    return value === 'true';
  }

  count(key: string, usual: number): number {
    const value = this.get(key) ?? String(usual);
    if (/^\d{1,15}$/.test(value)) return Number(value);
    this.refuse(`${key} is not a whole number`);
    return usual;
  }

  /** What a setting's value, in lower case, stands for. */
  choose<Meaning>(key: string, usual: string, meanings: Record<string, Meaning>): Meaning {
    const value = this.get(key)?.toLowerCase() ?? usual;
    if (Object.hasOwn(meanings, value)) return meanings[value]!;
    this.refuse(`${key} = ${excerpt(value)} has no equivalent; ${Object.keys(meanings).join(' or ')} would have`);
    return meanings[usual]!;
  }

  /** Refuses a setting unless it has Flume's default. */
  onlyUsual(key: string, usual: string, advice: string): void {
    const value = this.get(key) ?? usual;
    if (value.toLowerCase() !== usual.toLowerCase())
      this.refuse(`${key} = ${excerpt(value)} has no equivalent. ${advice}`);
  }

  /** Names, with spaces between them. */
  names(key: string): string[] {
    const names = [...new Set(this.get(key)?.split(/\s+/))];
    if (names.length > MAX_NAMES) throw new Trouble(`${this.label}: ${key} has over ${MAX_NAMES} names`);
    return names;
  }

  /** The parts that a key lists, each with its settings under that key. */
  parts(key: string, noun: string): Component[] {
    const owner = this.prefix === '' ? '' : ` of ${this.label}`;
    return this.names(key).map(
      (name) => new Component(this.agent, `${this.prefix}${key}.${name}.`, name, `${noun} ${name}${owner}`),
    );
  }

  /** The settings under `key.`, as a part. */
  part(key: string): Component {
    return new Component(this.agent, `${this.prefix}${key}.`, this.name, `${key} of ${this.label}`);
  }

  keys(): string[] {
    const { prefix } = this;
    return [...this.agent.settings.keys()]
      .filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length));
  }

  /** Settings that tune Flume's own workings. The keys have spaces between them. */
  needless(keys: string): void {
    const given = keys.split(/\s+/).filter((key) => this.get(key) !== undefined);
    if (given.length > 0) this.note(`not needed: ${given.join(', ')}`);
  }

  /** Settings that people copy from other components or versions, and that Flume passes over. */
  ineffective(keys: RegExp): void {
    const given = this.keys().filter((key) => keys.test(key) && this.get(key) !== undefined);
    if (given.length > 0) this.note(`without effect in Flume too: ${given.join(', ')}`);
  }

  note(text: string): void {
    this.agent.notes.add(`${this.label}: ${text}`);
  }

  refuse(text: string): void {
    this.agent.problems.add(`${this.label}: ${text}`);
  }

  /** Refuses the component with all of its settings. `advice` is by type. */
  refuseWhole(advice: readonly (readonly [type: RegExp, text: string])[]): void {
    const type = this.get('type');
    const text = advice.find(([pattern]) => pattern.test(this.type))?.[1] ?? '';
    this.refuse(type === undefined ? 'type is missing' : `${type} has no equivalent. ${text}`);
    for (const key of this.keys()) this.get(key);
  }
}
