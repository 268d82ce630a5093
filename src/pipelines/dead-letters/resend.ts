import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { AppendFile } from '../../base/disk/append-file.ts';
import { lock } from '../../base/disk/lock.ts';
import { Trouble } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Source } from '../../delivery/contracts.ts';
import { resendingPath } from '../../delivery/health/record.ts';
import { deadLetterPath, reviveDeadLetters } from '../../delivery/sinks/dead-letters.ts';
import type { Selector } from '../../language/filter/selector.ts';
import { readSteps, runCommands, type Setting, type Step } from '../run/builder.ts';
import { chosen, listLetters, piecesOf, readLetters } from './letters.ts';

export interface Resending extends Setting {
  lists: string[][];
  selector: Selector | undefined;
  stop: AbortSignal;
}

/** Sends the letters of some files through a pipeline. With no file, those of its first command that has any. */
export async function resend(files: readonly string[], resending: Resending): Promise<void> {
  const { report } = resending;
  const steps = await readSteps(resending.lists, resending);
  if (steps.at(-1)!.command.kind !== 'sink' || steps.some(({ command }) => command.kind === 'source'))
    throw new Trouble("--resend needs a pipeline with no source that ends in a sink, as in: --resend 'to-kafka'");
  const own = steps.map(({ command, call }) =>
    deadLetterPath(command.name, call.flags.deadLetter as string | undefined),
  );
  const paths = files.length > 0 ? files : own.filter((path) => piecesOf(path).length > 0).slice(0, 1);
  if (paths.length === 0) report.warn(`there are no dead letters in ${own.at(-1)}`);
  for (const path of paths) {
    const unlock = await lock(`${path}.lock`);
    if (!unlock) throw new Trouble(`another logkit is sending ${path} again`);
    try {
      await refuseDetour(path, steps, resending);
      const sent = await resendFile(path, resending);
      const again = report.counts.get('set aside') ?? 0;
      report.counts.delete('set aside');
      report.warn(
        `sent ${plural(sent, 'record')} of ${path} again${again > 0 ? `; ${again} were set aside anew` : ''}`,
      );
    } finally {
      unlock();
    }
  }
}

/** A record that a stage set aside has not been through it. If that stage masks, the record still has its secrets. */
async function refuseDetour(path: string, steps: readonly Step[], { selector, report, commands }: Resending) {
  for (const name of new Set((await listLetters(path, selector, report)).map(({ command }) => command))) {
    if (steps.some(({ command }) => command.name === name) || (await commands.load(name)).kind === 'sink') continue;
    throw new Trouble(`${path} has records that ${name} set aside as they came. Put ${name} into the pipeline.`);
  }
}

/**
 * The file is moved aside first, so that a running pipeline, and this one, put new letters into a new file.
 * It is deleted only when all of it is delivered. Returns the number of records.
 */
async function resendFile(path: string, resending: Resending): Promise<number> {
  const aside = resendingPath(path);
  const file = new AppendFile(path, resending.report, 0o600);
  if (existsSync(aside)) {
    // An earlier try was cut short. Its letters join the others.
    await readLetters(aside, resending.report, async ({ bytes }) => file.append(bytes));
  }
  // Opening moves half a last line out of the way.
  file.append('');
  await file.close();
  renameSync(path, aside);

  let [sent, size] = [0, 0];
  const { selector, report, stop } = resending;
  const revival = reviveDeadLetters();
  const source: Source = {
    bounded: true,
    async run(emit) {
      size = statSync(aside).size;
      await readLetters(
        aside,
        report,
        async (all) => {
          if (stop.aborted) throw new Trouble('stopped before all were sent; the next try sends them all again');
          const batch = chosen(all, selector);
          sent += batch.count;
          await emit(revival.push(batch));
        },
        0,
        size,
      );
    },
  };
  await runCommands(resending.lists, {
    ...resending,
    source,
    inspect([first]) {
      if (first!.source !== source) throw new Trouble('the pipeline of --resend cannot name files of its own');
    },
  });
  if (stop.aborted) throw new Trouble('stopped before all were sent; the next try sends them all again');

  // What the filter left goes back, and so does a letter that a running pipeline wrote just as the file was moved.
  const keep = async ({ bytes }: { bytes: Buffer }) => void (bytes.length > 0 && file.append(bytes));
  if (selector && size > 0) await readLetters(aside, report, (all) => keep(chosen(all, selector, false)), 0, size);
  await readLetters(aside, report, keep, size);
  await file.close();
  rmSync(aside);
  return sent;
}
