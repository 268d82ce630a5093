import { Trouble } from '../base/errors.ts';
import type { Part } from '../delivery/contracts.ts';
import { reviveDeadLetters } from '../delivery/sinks/dead-letters.ts';
import { textSink } from '../delivery/standard-output.ts';
import { Decoder } from '../reading/decode/decoder.ts';
import type { Call, Command } from './declaration.ts';

/** Builds a command's part of a pipeline, and applies the flags that every command of its kind has. */
export async function assemble(command: Command, call: Call): Promise<Part> {
  if (!('build' in command)) throw new Trouble(`${command.name} cannot be part of a pipeline`);
  const { output, raw, confirm, noConfirm } = call.flags;
  call.report.destination = command.destination?.(call);
  const part = { ...(await command.build(call)) };
  part.state = call.report.state;
  part.raw = raw === true;
  part.decoding ??= new Decoder({ report: call.report });
  part.confirms ||= confirm === true || noConfirm === true;
  if (command.kind === 'sink') part.stages = [reviveDeadLetters(), ...(part.stages ?? [])];
  if (!part.sink && command.kind !== 'summary' && (output === 'text' || (output === 'auto' && call.terminal))) {
    const { recordView } = await import('./terminal/record-view.ts');
    part.sink = textSink(await recordView());
  }
  return part;
}
