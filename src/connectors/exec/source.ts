import { spawn } from 'node:child_process';
import { Alarm } from '../../base/alarm.ts';
import { backOff } from '../../base/back-off.ts';
import { describeExit, type Exit, exitOf, signalGroup, tether } from '../../base/child-process.ts';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatDuration } from '../../base/units.ts';
import type { Emit, Source } from '../../delivery/contracts.ts';
import { emitOutput } from '../../delivery/feeds/program-output.ts';

/** How long a command gets between SIGTERM and SIGKILL. */
const STOP_MS = 3000;
/** The longest wait between starts. A command that lived this long has its back-off forgotten. */
const LONGEST_DELAY_MS = 60_000;

export interface ExecOptions {
  command: readonly string[];
  restart: boolean;
  restartDelay: number;
  raw: boolean;
}

/** The lines that a command prints. */
export function execSource({ command, restart, restartDelay, raw }: ExecOptions, report: Report): Source {
  const [program = '', ...words] = command;

  async function runOnce(emit: Emit, stop: AbortSignal): Promise<Exit> {
    const child = spawn(program, words, { stdio: ['ignore', 'pipe', 'inherit'], detached: true });
    const exited = exitOf(child, program);
    const dismiss = tether(child);
    let deadline: NodeJS.Timeout | undefined;
    const end = () => {
      signalGroup(child, 'SIGTERM');
      deadline ??= setTimeout(() => signalGroup(child, 'SIGKILL'), STOP_MS);
    };
    stop.addEventListener('abort', end);
    try {
      await emitOutput(child.stdout, { name: `the output of ${program}`, report, raw }, emit);
      const exit = await exited;
      end();
      dismiss();
      return exit;
    } finally {
      clearTimeout(deadline);
      stop.removeEventListener('abort', end);
    }
  }

  return {
    async run(emit, stop) {
      const alarm = new Alarm();
      stop.addEventListener('abort', alarm.ring);
      for (let failures = 0; !stop.aborted; ) {
        const startedAt = performance.now();
        const exit = await runOnce(emit, stop);
        if (stop.aborted || (!restart && exit === 0)) return;
        if (!restart) throw new Trouble(`${program} ${describeExit(exit)}. --restart would start it again.`);
        if (exit === 0 || performance.now() - startedAt > LONGEST_DELAY_MS) failures = 0;
        const delay = backOff(failures, restartDelay, LONGEST_DELAY_MS);
        report[exit === 0 ? 'note' : 'warn'](
          `${program} ${describeExit(exit)}; starting it again in ${formatDuration(delay)}`,
        );
        if (exit !== 0) failures++;
        await alarm.wait(delay);
      }
    },
  };
}
