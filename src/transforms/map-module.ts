import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { reason, Trouble } from '../base/errors.ts';

/** A user's code, ready for records. What it returns is checked, whatever its types say. */
export interface Mapper {
  readonly name: string;
  map(record: Record<string, unknown>): unknown;
  close?(): Promise<void>;
}

/** Standard output carries the records. */
function divertConsole(): void {
  globalThis.console = new Console(process.stderr);
}

async function attempt<Result>(what: string, work: () => Promise<Result> | Result): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Trouble(`${what}: ${reason(error)}`);
  }
}

function checked(name: string, map: unknown): Mapper['map'] {
  if (typeof map !== 'function')
    throw new Trouble(`${name} has no function as its default export. Write: export default (record) => record`);
  if (map.constructor.name === 'AsyncFunction')
    throw new Trouble(`the function of ${name} cannot be async. Load what it needs in an exported setup().`);
  return map as Mapper['map'];
}

/** Loads an ES or CommonJS module, and calls its `setup`. */
export async function loadMapper(path: string, options: Record<string, string>): Promise<Mapper> {
  if (!existsSync(path)) throw new Trouble(`there is no module ${path}. For code on the command line, use -e.`);
  divertConsole();
  const loaded = await attempt(`cannot load ${path}`, () => import(pathToFileURL(resolve(path)).href));
  const exported = (name: string) => loaded[name] ?? loaded.default?.[name];
  const map = checked(path, loaded.default?.default ?? loaded.default);
  await attempt(`setup() of ${path} failed`, () => exported('setup')?.(options));
  return { name: path, map, close: () => attempt(`close() of ${path} failed`, () => exported('close')?.()) };
}

const FUNCTION = /^\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*=>)/;
const STRINGS = /(["'`])(?:\\.|(?!\1).)*\1/g;
const STATEMENTS = /\b(?:return|delete|if|for|throw)\b|\+\+|--|(?<![=!<>])=(?![=>])/;

/** Compiles a function, or statements or an expression in which the record is `record` and `r`. */
export async function inlineMapper(code: string): Promise<Mapper> {
  divertConsole();
  const name = 'the code of -e';
  const map = await attempt(`cannot compile ${name}`, () => {
    if (FUNCTION.test(code)) return compileFunction(`return (${code}\n)`)();
    const statements = STATEMENTS.test(code.replace(STRINGS, ''));
    const body = compileFunction(statements ? code : `return (${code.replace(/;\s*$/, '')}\n)`, ['record', 'r']);
    return (record: unknown) => body(record, record);
  });
  return { name, map: checked(name, map) };
}
