import { Console } from 'node:console';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import type { Expression } from 'acorn';
import { reason, Trouble } from '../base/errors.ts';

/** A user's code, ready for records. What it returns is checked, whatever its types say. */
export interface Mapper {
  readonly name: string;
  /** Whether the code may delete a field, which is then looked for. */
  readonly deletes: boolean;
  map(record: Record<string, unknown>): unknown;
  close?(): Promise<void>;
}

const ACTS = /\bdelete\b|\+\+|--|(?<![=!<>])=(?![=>])/;
const DELETE = /\bdelete(?:Property)?\b/;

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
  const deletes = DELETE.test(`${readFileSync(path, 'utf8')} ${map}`);
  return { name: path, map, deletes, close: () => attempt(`close() of ${path} failed`, () => exported('close')?.()) };
}

/** Whether an expression is there for what it does, so that its value is not meant as the result. */
function isAction(node: Expression): boolean {
  if (node.type === 'LogicalExpression') return isAction(node.right);
  if (node.type === 'UnaryExpression') return node.operator === 'delete';
  return node.type === 'AssignmentExpression' || node.type === 'UpdateExpression';
}

/** The parts of an expression that can give its value. */
function outcomes(node: Expression): Expression[] {
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate].flatMap(outcomes);
  if (node.type === 'SequenceExpression') return outcomes(node.expressions.at(-1)!);
  return node.type === 'LogicalExpression' && !isAction(node) ? outcomes(node.right) : [node];
}

/** The function that some code stands for. `r.a = null` keeps the record, and `r.a ? null : r` may drop it. */
async function compile(code: string): Promise<unknown> {
  const { parse } = await import('acorn');
  const withRecord = (body: string) => {
    const run = compileFunction(body, ['record', 'r']);
    return (record: unknown) => run(record, record);
  };
  let text = `(${code.replace(/;\s*$/, '')}\n)`;
  let expression: Expression | undefined;
  try {
    const [first, second] = parse(text, { ecmaVersion: 'latest' }).body;
    if (first?.type === 'ExpressionStatement' && !second) expression = first.expression;
  } catch {
    // It is not an expression, and compiling it as statements will say if it is wrong.
  }
  if (!expression) return withRecord(code);
  if (expression.type.endsWith('FunctionExpression')) return compileFunction(`return ${text}`)();
  for (const { start, end } of outcomes(expression).filter(isAction).reverse())
    text = `${text.slice(0, start)}void (${text.slice(start, end)})${text.slice(end)}`;
  const run = withRecord(`return ${text}`);
  if (!ACTS.test(code)) return run;
  // In `r.n ? r.big = true : 0`, the other branch only fills a gap.
  return (record: unknown) => {
    const result = run(record);
    return [result].flat().every((each) => typeof each === 'object') ? result : undefined;
  };
}

/** Compiles a function, or statements or an expression in which the record is `record` and `r`. */
export async function inlineMapper(code: string): Promise<Mapper> {
  divertConsole();
  const name = 'the code of -e';
  const map = await attempt(`cannot compile ${name}`, () => compile(code));
  return { name, map: checked(name, map), deletes: DELETE.test(code) };
}
