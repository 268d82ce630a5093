import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { reason, Trouble } from '../../base/errors.ts';
import { MiB } from '../../base/units.ts';
import { named, readSteps, type Setting, type Step } from './builder.ts';
import { splitPipeline } from './words.ts';

const SUFFIX = '.pipeline';
const MAX_PIPELINES = 256;

/** A pipeline as it was written: the words of each command. */
export interface Plan {
  name: string;
  lists: string[][];
}

export const isSamePlan = (a: Plan, b: Plan | undefined): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Whether a pipeline follows its input, as far as its words tell. */
export const isEndless = ([first]: readonly Step[]): boolean =>
  first!.command.kind === 'source' && !first!.call.flags.once;

/** Pipelines given as text are numbered. Those in files are named after them. */
export function readPlans(texts: readonly string[], paths: readonly string[]): Plan[] {
  const plans = [
    ...texts.map((text, at) => ({ name: `${at + 1}`, lists: splitPipeline(text, 'the pipeline') })),
    ...paths
      .flatMap(filesAt)
      .map((file) => ({ name: basename(file, SUFFIX), lists: splitPipeline(textOf(file), file) })),
  ];
  if (plans.length > MAX_PIPELINES) throw new Trouble(`one run takes ${MAX_PIPELINES} pipelines at most`);
  const twin = plans.find(({ name }, at) => plans.findIndex((plan) => plan.name === name) < at);
  if (twin) throw new Trouble(`two pipelines are called ${twin.name}. Rename one of their files.`);
  return plans;
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name.endsWith(SUFFIX) && !name.startsWith('.'));
  if (names.length === 0) throw new Trouble(`${path} holds no file whose name ends in ${SUFFIX}`);
  return names.sort().map((name) => join(path, name));
}

function textOf(file: string): string {
  try {
    if (statSync(file).size <= MiB) return readFileSync(file, 'utf8');
  } catch (error) {
    throw new Trouble(`cannot read ${file}: ${reason(error)}`);
  }
  throw new Trouble(`${file} is over 1 MiB. Is it a pipeline?`);
}

/** Reads the commands and flags of every plan, and refuses two plans with one state. */
export async function stepsOf(plans: readonly Plan[], setting: Setting): Promise<Step[][]> {
  const owners = new Map<string, string>();
  const all = [];
  for (const { name, lists } of plans) {
    const steps = await named(name, () => readSteps(lists, setting));
    for (const { state } of steps.map(({ call }) => call.flags)) {
      if (typeof state !== 'string') continue;
      const owner = owners.get(resolve(state));
      if (owner) throw new Trouble(`${name}: --state ${state} is already used in ${owner}. Give each its own.`);
      owners.set(resolve(state), name);
    }
    all.push(steps);
  }
  return all;
}
