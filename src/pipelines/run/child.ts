// A supervised pipeline runs in a process of its own, so that no fault of one can reach another. These are both ends.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describeExit, type Exit } from '../../base/child-process.ts';
import { reason, reasonWithPath, Trouble } from '../../base/errors.ts';
import { packagePath } from '../../base/paths.ts';
import { Report, toStderr } from '../../base/report.ts';
import type { Call } from '../../cli/declaration.ts';
import type { Part } from '../../delivery/contracts.ts';
import type { HealthRecord } from '../../delivery/health/record.ts';
import { GRACE_MS } from '../../delivery/runner.ts';
import { readSteps, runCommands } from './builder.ts';
import { checkSteps, NO_INPUT, NO_SINK } from './check.ts';
import type { Plan } from './plans.ts';

/** Tells `logkit run` that its orders come from its parent. The words stay out of `ps`, since they may hold secrets. */
export const SUPERVISED = 'LOGKIT_SUPERVISED';

/** A child that was told to stop and is still there after this long is hanging. */
const KILL_MS = 2 * GRACE_MS;
const CHECK_MS = 60_000;

interface Order extends Plan {
  onlyCheck: boolean;
  verbose: boolean;
}

/** What a child has told so far. Each message holds some of it. */
export interface News {
  record?: HealthRecord;
  bounded?: boolean;
  failure?: string;
}

export interface Child {
  readonly news: News;
  readonly ended: Promise<Exit>;
  stop(): void;
}

/** `output` gets whole lines of what the child prints. */
export function startChild(order: Order, output: (lines: Buffer) => Promise<void>): Child {
  // In a session of its own, it hears of Ctrl-C and SIGHUP only through us. It stops if we die.
  const child = spawn(process.execPath, [packagePath('bin', 'logkit'), 'run', '--', order.name], {
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    detached: true,
    env: { ...process.env, [SUPERVISED]: '1' },
  });
  const news: News = {};
  const send = (message: Order | 'stop') => child.connected && child.send(message, () => {});
  child.on('message', (more) => Object.assign(news, more));
  send(order);
  const ended = Promise.all([once(child, 'close'), passLines(child.stdout, output)]).then(
    ([[status, signal]]): Exit => status ?? signal,
    (error) => {
      news.failure = reason(error);
      return 2;
    },
  );
  return {
    news,
    stop() {
      send('stop');
      const kill = setTimeout(() => child.kill('SIGKILL'), KILL_MS);
      void ended.then(() => clearTimeout(kill));
    },
    ended: ended.then((exit) => {
      if (exit !== 0 && exit !== 1) news.failure ??= `its process ${describeExit(exit)}`;
      return exit;
    }),
  };
}

/** Throws if the pipeline would not start. Its modules are loaded, so this needs a process of its own. */
export async function checkInChild(plan: Plan): Promise<void> {
  const child = startChild({ ...plan, onlyCheck: true, verbose: false }, async () => {});
  const patience = setTimeout(child.stop, CHECK_MS);
  await child.ended;
  clearTimeout(patience);
  if (child.news.failure) throw new Trouble(`${plan.name}: ${child.news.failure}`);
}

async function passLines(stream: AsyncIterable<Buffer> | null, output: (lines: Buffer) => Promise<void>) {
  let open: Buffer[] = [];
  for await (const chunk of stream ?? []) {
    const end = chunk.lastIndexOf(0x0a) + 1;
    if (end > 0) await output(Buffer.concat([...open, chunk.subarray(0, end)]));
    if (end > 0) open = [];
    open.push(chunk.subarray(end));
  }
  if (open.some(({ length }) => length > 0)) await output(Buffer.concat([...open, Buffer.from('\n')]));
}

/** The child's end. It returns the exit status. */
export async function obey(commands: Call['commands'], signal: AbortSignal): Promise<number> {
  delete process.env[SUPERVISED];
  const stop = new AbortController();
  signal.addEventListener('abort', () => stop.abort());
  if (signal.aborted) stop.abort();
  const { name, lists, onlyCheck, verbose } = await new Promise<Order>((resolve) => {
    process.on('message', (message: Order | 'stop') => (message === 'stop' ? stop.abort() : resolve(message)));
  });
  let told: Promise<unknown> = Promise.resolve();
  const tell = (news: News) => {
    told = new Promise((sent) => process.send!(news, undefined, undefined, sent));
  };
  const print = (line: string) => toStderr(`${name}: ${line}`);
  const report = new Report('logkit run', verbose, print);
  const setting = { commands, report, print, terminal: false };
  const inspect = (parts: readonly Part[]) => {
    const refusal = refusalOf(parts);
    tell({ bounded: refusal !== undefined || parts[0]!.source!.bounded === true });
    if (refusal) throw new Trouble(refusal);
  };
  let status: number;
  try {
    if (onlyCheck) await checkSteps(await readSteps(lists, setting), true);
    else await runCommands(lists, { ...setting, stop: stop.signal, inspect, onHealth: (record) => tell({ record }) });
    if (!onlyCheck) report.noteCounts();
    status = report.status;
  } catch (error) {
    tell({ failure: reasonWithPath(error) });
    status = 2;
  }
  await told;
  return status;
}

function refusalOf(parts: readonly Part[]): string | undefined {
  if (!parts[0]!.source) return NO_INPUT;
  const last = parts.at(-1)!;
  const prints = !last.sink || (last.relay && !last.relaySink);
  const needsSink = parts.some(({ source, relay }) => (relay ?? source)?.progress);
  return prints && needsSink && !last.confirms ? NO_SINK : undefined;
}
