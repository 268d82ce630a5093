import { readFileSync } from 'node:fs';
import { OutputClosed, reason, Trouble } from '../base/errors.ts';
import { packagePath } from '../base/paths.ts';
import { Report } from '../base/report.ts';
import { runParts } from '../delivery/runner.ts';
import { catchSignals } from '../delivery/signals.ts';
import { print, stdoutIsTerminal } from '../delivery/standard-output.ts';
import { kernelsFailed } from '../records/kernels/machine.ts';
import { assemble } from './assemble.ts';
import { byKind, HEADLINE, TAGLINE } from './manual/wording.ts';
import { parseCall } from './parse.ts';
import { loadAllCommands, loadCommand } from './registry.ts';

const signals = catchSignals();
let report = new Report('logkit');

async function overview(): Promise<string> {
  const groups = byKind(await loadAllCommands()).map(
    ([title, commands]) =>
      `${title}:\n${commands.map(({ name, summary }) => `  ${name.padEnd(18)}${summary}\n`).join('')}`,
  );
  const more = 'logkit COMMAND --help gives its flags and examples; man logkit gives what all have in common.';
  return `Usage: logkit COMMAND [options]\n\n${TAGLINE}\n\n  ${HEADLINE}\n\n${groups.join('\n')}\n${more}\n`;
}

async function main([name, ...words]: string[]): Promise<void> {
  if (name === '--version' || name === '-V') {
    return print(`${JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version}\n`);
  }
  if (name === 'help' && words[0]) return main([words[0], '--help']);
  if (name === 'help' || name === '--help' || name === '-h') return print(await overview());
  if (name === undefined) throw new Trouble(`no command given\n\n${(await overview()).trimEnd()}`);

  const command = await loadCommand(name);
  report = new Report(`logkit ${name}`);
  const parsed = parseCall(command, words);
  report = new Report(report.name, parsed.flags.verbose === true);
  const call = {
    ...parsed,
    report,
    terminal: stdoutIsTerminal(),
    commands: { load: loadCommand, all: loadAllCommands },
  };
  if ('run' in command) return command.run(call, signals.stop);
  await runParts([await assemble(command, call)], { report, stop: signals.stop });
  if (kernelsFailed()) report.note('WebAssembly cannot start here, so the work was done the slower, plain way');
  report.noteCounts();
}

function fail(error: unknown): void {
  if (error instanceof OutputClosed) signals.exit(report.status);
  const path = (error as NodeJS.ErrnoException).path;
  if (error instanceof Trouble) report.warn(error.message);
  else if (path) report.warn(`${path}: ${reason(error)}`);
  else report.warn(`unexpected error: ${reason(error)}. Set LOGKIT_DEBUG=1 to see where.`);
  if (process.env.LOGKIT_DEBUG) console.error(error);
  signals.exit(2);
}

process.on('uncaughtException', fail);
main(process.argv.slice(2)).then(() => signals.exit(report.status), fail);
