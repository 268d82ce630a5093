import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { AppendFile } from '../../base/disk/append-file.ts';
import { lock } from '../../base/disk/lock.ts';
import { Trouble } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Source } from '../../delivery/contracts.ts';
import { resendingPath } from '../../delivery/health/record.ts';
import { deadLetterPath, reviveDeadLetters } from '../../delivery/sinks/dead-letters.ts';
import type { Batch } from '../../records/batch.ts';
import { readSteps, runCommands, type Setting, type Step } from '../run/builder.ts';
import { type Choice, chosen, listLetters, meantFor, piecesOf, readLetters } from './letters.ts';

const INTERRUPTED = 'stopped before all were sent; the next try sends them all again';

export interface Resending extends Setting {
  lists: string[][];
  choice: Choice | undefined;
  stop: AbortSignal;
}

/**
 * Sends the letters of some files through a pipeline. With no file they are those of its first command that has any,
 * and since other pipelines may share that file, a sink takes only those for its own destination.
 */
export async function resend(files: readonly string[], resending: Resending): Promise<void> {
  const { report } = resending;
  const steps = await readSteps(resending.lists, resending);
  if (steps.at(-1)!.command.kind !== 'sink' || steps.some(({ command }) => command.kind === 'source'))
    throw new Trouble("--resend needs a pipeline with no source that ends in a sink, as in: --resend 'to-kafka'");
  for (const path of new Set(files)) await resendFile(path, steps, resending);
  if (files.length > 0) return;

  const owner = steps.find((step) => piecesOf(lettersOf(step)).length > 0);
  if (!owner) return report.warn(`there are no dead letters in ${lettersOf(steps.at(-1)!)}`);
  const path = lettersOf(owner);
  const destination = 'build' in owner.command ? owner.command.destination?.(owner.call) : undefined;
  if (resending.choice || destination === undefined) return resendFile(path, steps, resending);
  const choice = meantFor(destination);
  await resendFile(path, steps, { ...resending, choice });
  const others = await listLetters(path, (batch) => choice(batch).map((isMeant) => !isMeant), report);
  const count = others.reduce((sum, row) => sum + row.count, 0);
  if (count > 0) {
    const places = [...new Set(others.map(({ to }) => to))].join(', ');
    report.flag(
      `left ${plural(count, 'record')} for ${places}. To send those here too, name the file or give --where.`,
    );
  }
}

const lettersOf = ({ command, call }: Step) =>
  deadLetterPath(command.name, call.flags.deadLetter as string | undefined);

async function resendFile(path: string, steps: readonly Step[], resending: Resending): Promise<void> {
  const { report } = resending;
  const unlock = await lock(`${path}.lock`);
  if (!unlock) throw new Trouble(`another logkit is sending ${path} again`);
  try {
    await refuseDetour(path, steps, resending);
    const sent = await moveAndSend(path, resending);
    const again = report.counts.get('set aside') ?? 0;
    report.counts.delete('set aside');
    report.warn(`sent ${plural(sent, 'record')} of ${path} again${again > 0 ? `; ${again} were set aside anew` : ''}`);
  } finally {
    unlock();
  }
}

/** A record that a stage set aside has not been through it. If that stage masks, the record still has its secrets. */
async function refuseDetour(path: string, steps: readonly Step[], { choice, report, commands }: Resending) {
  for (const name of new Set((await listLetters(path, choice, report)).map(({ command }) => command))) {
    if (steps.some(({ command }) => command.name === name) || (await commands.load(name)).kind === 'sink') continue;
    throw new Trouble(`${path} has records that ${name} set aside as they came. Put ${name} into the pipeline.`);
  }
}

/**
 * The file is moved aside first, so that a running pipeline, and this one, put new letters into a new file.
 * It is deleted only when all of it is delivered. Returns the number of records.
 */
async function moveAndSend(path: string, resending: Resending): Promise<number> {
  const { choice, report, stop } = resending;
  const aside = resendingPath(path);
  const file = new AppendFile(path, report, 0o600);
  const putBack = async ({ bytes }: Batch) => void (bytes.length > 0 && file.append(bytes));
  // If an earlier try was cut short, its letters join the others.
  if (existsSync(aside)) await readLetters(aside, report, putBack);
  // Opening moves half a last line out of the way.
  file.append('');
  await file.close();
  renameSync(path, aside);

  const { size } = statSync(aside);
  const revival = reviveDeadLetters();
  let sent = 0;
  const source: Source = {
    bounded: true,
    async run(emit) {
      const send = (all: Batch) => {
        if (stop.aborted) throw new Trouble(INTERRUPTED);
        const batch = chosen(all, choice);
        sent += batch.count;
        return emit(revival.push(batch));
      };
      if (size > 0) await readLetters(aside, report, send, 0, size);
    },
  };
  await runCommands(resending.lists, {
    ...resending,
    source,
    inspect([first]) {
      if (first!.source !== source) throw new Trouble('the pipeline of --resend cannot name files of its own');
    },
  });
  if (stop.aborted) throw new Trouble(INTERRUPTED);

  // What was not chosen goes back, and so does a letter that a running pipeline wrote just as the file was moved.
  if (choice && size > 0) await readLetters(aside, report, (all) => putBack(chosen(all, choice, false)), 0, size);
  await readLetters(aside, report, putBack, size);
  await file.close();
  rmSync(aside);
  return sent;
}
