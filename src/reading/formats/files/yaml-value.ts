// Reads the values of a YAML file, and names the line of any that is not as it should be.
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { reason, Trouble } from '../../../base/errors.ts';
import { nearest } from '../../../base/nearest.ts';
import { formatSize, MiB } from '../../../base/units.ts';

const MAX_FILE = MiB;

type Path = (string | number)[];

export class YamlValue {
  private constructor(
    readonly plain: unknown,
    private readonly path: Path,
    private readonly placeOf: (path: Path) => string,
  ) {}

  /** Every scalar is read as text, so that `no`, `007` and `1e3` stay as they are written. */
  static of(file: string): YamlValue {
    const yaml = createRequire(import.meta.url)('yaml') as typeof import('yaml');
    const lineCounter = new yaml.LineCounter();
    const lineAt = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;
    try {
      if (statSync(file).size > MAX_FILE) throw new Error(`it is over ${formatSize(MAX_FILE)}`);
      const options = { schema: 'failsafe', lineCounter, prettyErrors: false };
      const document = yaml.parseDocument(readFileSync(file, 'utf8'), options);
      const [error] = document.errors;
      if (error) throw new Trouble(`${lineAt(error.pos[0])}: ${error.message}. A pattern is safest in single quotes.`);
      const placeOf = (path: Path): string => {
        const outer = document.getIn(path.slice(0, -1), true);
        const named = yaml.isMap(outer) && outer.items.find(({ key }) => String(key) === path.at(-1))?.key;
        const node = named || document.getIn(path, true);
        if (yaml.isNode(node) && node.range) return lineAt(node.range[0]);
        return path.length > 0 ? placeOf(path.slice(0, -1)) : `${file}:1`;
      };
      return new YamlValue(document.toJS(), [], placeOf);
    } catch (error) {
      throw error instanceof Trouble ? error : new Trouble(`cannot read ${file}: ${reason(error)}`);
    }
  }

  /** As `file:line`. */
  get place(): string {
    return this.placeOf(this.path);
  }

  get isText(): boolean {
    return typeof this.plain === 'string';
  }

  refuse(problem: string): never {
    throw new Trouble(`${this.place}: ${problem}`);
  }

  /** Gives this place to any trouble in `work`. */
  blamed<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof Trouble) this.refuse(error.message);
      throw error;
    }
  }

  text(): string {
    if (typeof this.plain === 'string') return this.plain;
    return this.refuse(`${this.label} must be text. Put it in single quotes if it opens with a bracket or a brace.`);
  }

  oneOf<Choice extends string>(choices: readonly Choice[]): Choice {
    const found = choices.find((choice) => choice === this.plain);
    return found ?? this.refuse(`${this.label} must be one of ${choices.join(', ')}`);
  }

  /** A single value counts as a list of one. */
  list(): YamlValue[] {
    return Array.isArray(this.plain) ? this.plain.map((item, at) => this.child(at, item)) : [this];
  }

  entries(): [string, YamlValue][] {
    const { plain } = this;
    if (typeof plain !== 'object' || plain === null || Array.isArray(plain))
      this.refuse(`${this.label} must have lines of the form 'name: value'`);
    return Object.entries(plain).map(([key, value]) => [key, this.child(key, value)]);
  }

  /** Its entries, which may have no other keys than these. */
  withKeys<Key extends string>(keys: readonly Key[]): Partial<Record<Key, YamlValue>> {
    for (const [key, value] of this.entries()) {
      if (keys.some((known) => known === key)) continue;
      const [near] = nearest(key, keys);
      value.refuse(`'${key}' is not a key here. ${near ? `Did you mean ${near}?` : `There are: ${keys.join(', ')}.`}`);
    }
    return Object.fromEntries(this.entries()) as Partial<Record<Key, YamlValue>>;
  }

  private get label(): string {
    return String(this.path.findLast((step) => typeof step === 'string') ?? 'the file');
  }

  private child(step: string | number, plain: unknown): YamlValue {
    return new YamlValue(plain, [...this.path, step], this.placeOf);
  }
}
