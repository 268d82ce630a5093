import { Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import type { Part } from '../delivery/contracts.ts';

/** One flag. Its key in `flags` gives its name: `maxLines` is `--max-lines`. */
export interface Flag<Value> {
  readonly help: string;
  /** Absent if it takes no value. `FILE`, `DIR` and `GLOB` complete as paths. */
  readonly placeholder?: string;
  readonly short?: string;
  readonly env?: string;
  /** As a user would type it. */
  readonly default?: string;
  readonly choices?: readonly string[];
  /** Its value, from the texts that it was given, in order. Throws `Trouble` saying what it expected. */
  read(given: readonly string[]): Value;
}

type Extras = Pick<Flag<unknown>, 'short' | 'env'>;
type Parse<Value> = (text: string) => Value;

export function toggle(help: string, extras: Extras = {}): Flag<boolean> {
  return { help, ...extras, read: (given) => given.length > 0 };
}

/** A flag with one value. A second, different one is refused, since either would drop the other without a word. */
export function value<V>(
  placeholder: string,
  help: string,
  parse: Parse<V>,
  extras: Extras & { default: string },
): Flag<V>;
export function value<V>(placeholder: string, help: string, parse: Parse<V>, extras?: Extras): Flag<V | undefined>;
export function value<V>(placeholder: string, help: string, parse: Parse<V>, extras: Extras = {}): Flag<V | undefined> {
  const read = (given: readonly string[]) => {
    if (new Set(given).size > 1) throw new Trouble('it is given twice, and takes only one value. Leave one out.');
    return given[0] === undefined ? undefined : parse(given[0]);
  };
  return { placeholder, help, ...extras, read };
}

export function choice<const C extends string>(
  choices: readonly C[],
  help: string,
  extras: Extras & { default: NoInfer<C> },
): Flag<C>;
export function choice<const C extends string>(
  choices: readonly C[],
  help: string,
  extras?: Extras,
): Flag<C | undefined>;
export function choice<C extends string>(
  choices: readonly C[],
  help: string,
  extras: Extras = {},
): Flag<C | undefined> {
  return { ...value('NAME', help, oneOf(choices), extras), choices };
}

/** A flag that can be given many times. */
export function repeated<V>(placeholder: string, help: string, parse: Parse<V>, extras: Extras = {}): Flag<V[]> {
  return { placeholder, help: `${help} (repeatable)`, ...extras, read: (given) => given.map((text) => parse(text)) };
}

/** A flag whose values are separated by commas, or given by repeating it. */
export function list<V>(
  placeholder: string,
  help: string,
  parse: Parse<V>,
  extras: Extras & { default?: string } = {},
): Flag<V[]> {
  const items = (text: string) => text.split(',').flatMap((item) => item.trim() || []);
  return { placeholder, help, ...extras, read: (given) => given.flatMap(items).map((text) => parse(text)) };
}

export function oneOf<C extends string>(choices: readonly C[]): Parse<C> {
  return (text) => {
    const found = choices.find((name) => name === text.toLowerCase());
    if (found === undefined) throw new Trouble(`expected one of ${choices.join(', ')}`);
    return found;
  };
}

export function nonEmpty(text: string): string {
  if (text === '') throw new Trouble('it is empty. Is a shell variable unset?');
  return text;
}

/** Reads `name=value`. */
export function pair(text: string): [name: string, value: string] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new Trouble('expected NAME=VALUE');
  return [text.slice(0, equals), text.slice(equals + 1)];
}

export type Flags = Record<string, Flag<unknown>>;
export type Values<F extends Flags> = { [Key in keyof F]: ReturnType<F[Key]['read']> };

export interface Argument {
  /** As in a synopsis: `<GLOB...>` is needed and `[FILE...]` is optional. */
  readonly name: string;
  readonly help: string;
  readonly choices?: readonly string[];
}

/** What a command was asked to do. */
export interface Call<F extends Flags = Flags> {
  readonly args: string[];
  readonly flags: Values<F>;
  /** Every flag that was typed, in order, for a command in which order matters. */
  readonly typed: readonly (readonly [key: string, text: string])[];
  readonly report: Report;
  /** Whether this command's output goes to a terminal. */
  readonly terminal: boolean;
  /** For a command that works with other commands, which it may not import. */
  readonly commands: { load(name: string): Promise<Command>; all(): Promise<Command[]> };
}

interface Manual<F extends Flags> {
  readonly name: string;
  readonly kind: 'source' | 'transform' | 'summary' | 'sink' | 'operation';
  /** One line, in lower case. */
  readonly summary: string;
  /** Paragraphs are separated by blank lines. One that is indented is shown as it is. */
  readonly description: string;
  readonly args?: readonly Argument[];
  readonly flags: F;
  readonly examples: readonly (readonly [about: string, line: string])[];
  /** Further sections of the man page, such as `Limits` and `Delivery`. */
  readonly sections?: Readonly<Record<string, string>>;
}

/** A command that is part of a pipeline. The runner owns its input, output, marks and signals. */
interface PipelineCommand<F extends Flags> extends Manual<F> {
  build(call: Call<F>): Promise<Part> | Part;
  /** Where a sink sends records, with no secret in it. Its dead letters note this. */
  destination?(call: Call<F>): string | undefined;
  /** For `run --check`: refuses what `build` would, and changes nothing. */
  check?(call: Call<F>): Promise<void> | void;
}

/** A command that does its own work. `stop` fires at the first signal. */
interface OperationCommand<F extends Flags> extends Manual<F> {
  run(call: Call<F>, stop: AbortSignal): Promise<void>;
}

export type Command<F extends Flags = Flags> = PipelineCommand<F> | OperationCommand<F>;

/** The one declaration from which a command's parser, help, man page and completions come. */
export function defineCommand<F extends Flags>(command: Command<F>): Command {
  return command as unknown as Command;
}
