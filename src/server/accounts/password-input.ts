import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { Trouble } from '../../base/errors.ts';

/** Asks twice, and shows nothing of what is typed. */
async function ask(stop: AbortSignal): Promise<string> {
  const output = new Writable({ write: (_text, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true, signal: stop });
  const lines = terminal[Symbol.asyncIterator]();
  const answers: (string | undefined)[] = [];
  for (const prompt of ['Password: ', 'Again: ']) {
    process.stderr.write(prompt);
    answers.push((await lines.next()).value);
    process.stderr.write('\n');
    if (answers.includes(undefined)) throw new Trouble('no password was given, and nothing is changed');
  }
  terminal.close();
  if (answers[0] !== answers[1]) throw new Trouble('the two passwords differ');
  return answers[0]!;
}

/** A new password: the first line of a file, else `LOGKIT_PASSWORD`, else from the terminal. */
export async function newPassword(file: string | undefined, stop: AbortSignal): Promise<string> {
  if (file) return new TextDecoder().decode(readFileSync(file === '-' ? 0 : file)).split(/\r?\n/)[0]!;
  if (process.env.LOGKIT_PASSWORD) return process.env.LOGKIT_PASSWORD;
  if (process.stdin.isTTY) return ask(stop);
  throw new Trouble('give the password in --password-file or LOGKIT_PASSWORD, or run this in a terminal');
}
