import { spawn } from 'node:child_process';
import { describeExit, exitOf } from '../../base/child-process.ts';
import { Trouble } from '../../base/errors.ts';
import { packagePath } from '../../base/paths.ts';
import type { Report } from '../../base/report.ts';
import type { Part, Source, Stage, View } from '../../delivery/contracts.ts';
import { emitOutput } from '../../delivery/feeds/program-output.ts';
import { Batch } from '../../records/batch.ts';
import { LineReader } from '../../records/line-reader.ts';

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** Gives the records that the next command would read, if a command printed each batch as text. */
export function printedStage(view: View, { raw, decoding }: Part, report: Report): Stage {
  const reader = new LineReader({ name: 'the pipeline', report, raw });
  const read = (text = '') => {
    const runs = reader.push(Buffer.from(text));
    const batches = decoding?.push(runs) ?? runs.map(({ batch }) => batch);
    return Batch.concat(decoding?.holds ? [...batches, decoding.end()] : batches);
  };
  return { push: (batch) => read(view.show(batch)), end: () => read(view.end?.()) };
}

/** Runs commands in a second process and reads what they print, whatever their way of printing it. */
export function helperSource(lists: readonly (readonly string[])[], { raw, decoding }: Part, report: Report): Source {
  const pipeline = lists.map((words) => words.map(quoted).join(' ')).join(' | ');
  return {
    async run(emit, stop) {
      const child = spawn(process.execPath, [packagePath('bin', 'logkit'), 'run', pipeline], {
        stdio: ['inherit', 'pipe', 'inherit', 'ipc'],
      });
      const exited = exitOf(child, process.execPath);
      const release = () => child.connected && child.disconnect();
      stop.addEventListener('abort', release);
      await emitOutput(child.stdout!, { name: 'the pipeline', report, raw, decoding }, emit).finally(release);
      const exit = await exited;
      if (exit === 1) report.status = 1;
      else if (exit !== 0 && !stop.aborted) throw new Trouble(`${lists.at(-1)![0]} ${describeExit(exit)}`);
    },
  };
}

/** Also fires when the process that started this one as its helper stops or dies. A signal could count twice. */
export function orParentGone(stop: AbortSignal): AbortSignal {
  const either = new AbortController();
  stop.addEventListener('abort', () => either.abort());
  process.once('disconnect', () => either.abort());
  if (stop.aborted || process.connected === false) either.abort();
  return either.signal;
}
