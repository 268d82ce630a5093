import { Trouble } from '../../base/errors.ts';
import { Report } from '../../base/report.ts';
import { assemble } from '../../cli/assemble.ts';
import type { Call, Command } from '../../cli/declaration.ts';
import { parseCall } from '../../cli/parse.ts';
import type { Part, Sink, Source, Stage } from '../../delivery/contracts.ts';
import { type RunOptions, runParts } from '../../delivery/runner.ts';
import { Batch } from '../../records/batch.ts';
import { wrapLine } from '../../records/kernels/wrap-lines.ts';
import { helperSource, printedStage } from './helper.ts';

export interface Composition extends Pick<Call, 'commands' | 'report' | 'terminal'>, Pick<RunOptions, 'onHealth'> {
  stop: AbortSignal;
  /** Take the place of standard input and output. */
  source?: Source;
  sink?: Sink;
  /** Takes the commands' messages, in place of standard error. */
  print?: ((line: string) => void) | undefined;
  /** Sees the parts once they are built, and may refuse them. */
  inspect?: (parts: readonly Part[]) => void;
}

export interface Step {
  command: Command;
  call: Call;
}

/** Runs commands, each given as its name and its words, as a shell would run them joined by pipes. */
export async function runCommands(lists: readonly (readonly string[])[], composition: Composition): Promise<void> {
  const { report, stop, source, sink } = composition;
  const steps = await readSteps(lists, composition);
  const parts: Part[] = [];
  try {
    await build(steps, lists, parts, composition);
    const [first, last] = [parts[0]!, parts.at(-1)!];
    if (source && !first.source) parts.unshift({ source, stages: first.raw ? [asText] : [] });
    if (sink && last.sink)
      throw new Trouble(`${steps.at(-1)!.command.name} writes its own output, and cannot be last here`);
    if (sink) parts.push({ sink });
    // Marks go no further than the first command that confirms them.
    parts.at(-1)!.confirms =
      parts.some((part) => part.confirms === true) || parts.findLast((part) => part.confirms)?.confirms || false;
    composition.inspect?.(parts);
  } catch (error) {
    await Promise.allSettled(parts.map(close));
    throw error;
  }
  const overall = new Report(
    report.name,
    report.verbose || steps.some(({ call }) => call.report.verbose),
    composition.print,
  );
  // A young heap that stays small is swept often, which frees spent batches sooner. Measured on shipping: a fifth
  // less memory and no more CPU. Summaries and parsing are slower so.
  if (['tail', 'spool'].includes(lists[0]?.[0] ?? '') && lists.at(-1)?.[0]?.startsWith('to-'))
    (await import('node:v8')).setFlagsFromString('--semi-space-growth-factor=1');
  overall.parts.push(...steps.map(({ call }) => call.report));
  await runParts(parts, { report: overall, stop, onHealth: composition.onHealth });
  for (const { status, counts } of [overall, ...steps.map(({ call }) => call.report)]) {
    report.status ||= status;
    for (const [name, count] of counts) report.count(name, count);
  }
  for (const { call } of steps) if (call.flags.verbose && !report.verbose) call.report.noteCounts();
}

export type Setting = Pick<Composition, 'commands' | 'report' | 'terminal' | 'print'>;

/** Finds each command and reads its words. Nothing is opened or started. */
export async function readSteps(lists: readonly (readonly string[])[], setting: Setting): Promise<Step[]> {
  const steps: Step[] = [];
  for (const [index, words] of lists.entries())
    steps.push(await readStep(words, { ...setting, terminal: setting.terminal && index === lists.length - 1 }));
  return steps;
}

async function readStep([name = '', ...words]: readonly string[], composition: Setting): Promise<Step> {
  const { commands, terminal, print } = composition;
  const command = await commands.load(name).catch((error) => {
    if (!(error instanceof Trouble)) throw error;
    const advice = 'Only logkit commands can be run here; exec and to-exec start other programs.';
    throw new Trouble(`${error.message} ${advice}`);
  });
  if (!('build' in command)) throw new Trouble(`${name} cannot be part of a pipeline`);
  const options = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  if (options.includes('--help') || options.includes('-h')) throw new Trouble(`for help, run logkit ${name} --help`);
  const parsed = await named(name, () => parseCall(command, words));
  const report = new Report(`logkit ${name}`, composition.report.verbose || parsed.flags.verbose === true, print);
  return { command, call: { ...parsed, report, terminal, commands } };
}

/** Builds from the end, since a command that reads files, or prints text, changes what becomes of those before it. */
async function build(steps: Step[], lists: readonly (readonly string[])[], parts: Part[], composition: Composition) {
  for (const [index, { command, call }] of [...steps.entries()].reverse()) {
    const part = await named(command.name, () => assemble(command, call));
    const next = parts[0];
    if (next && !next.source && part.sink?.view && !part.relay && ships(steps)) {
      part.stages = [...(part.stages ?? []), printedStage(part.sink.view, next, composition.report)];
      parts.unshift({ ...part, sink: undefined });
      continue;
    }
    if (next && part.sink && (!part.relay || part.relaySink)) {
      await close(part);
      if (composition.source || composition.sink)
        throw new Trouble(`${command.name} writes its own output, so nothing can follow it here`);
      const source = helperSource(lists.slice(0, index + 1), next, composition.report);
      parts.unshift(next.source ? { source, sink: { write() {}, async flush() {} } } : { source });
      return;
    }
    if (next?.source) {
      await close(part);
      const reader = steps[index + 1]!.command.name;
      composition.report.warn(`${reader} has an input of its own, so the commands before it are left out`);
      return;
    }
    if (next?.raw) next.stages = [asText, ...(next.stages ?? [])];
    parts.unshift(part);
  }
}

/** Whether marks must get from one end to the other, which they cannot through a second process. */
const ships = (steps: readonly Step[]) => steps[0]!.command.kind === 'source' && steps.at(-1)!.command.kind === 'sink';

const asText: Stage = {
  push: (batch) => Batch.of(Array.from(batch.ends, (_, record) => wrapLine(batch.line(record).toString()))),
};

export async function close({ source, stages = [], sink, relay }: Part): Promise<void> {
  for (const piece of [source, ...stages, sink, relay]) await piece?.close?.();
}

export async function named<Result>(name: string, work: () => Promise<Result> | Result): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Trouble ? new Trouble(`${name}: ${error.message}`) : error;
  }
}
