import { numbered, sleep } from './sandbox.js';

/** Events of one to five lines, each of which starts with a digit. */
export const traces = (count) =>
  Array.from({ length: count }, (_, n) => [`${n} failed`, ...numbered(1, n % 5, '  at')].join('\n'));

export const MERGE = "merge-lines --pattern '^\\d'";

/** A shell line for a command that leaves its process id in the file `pid-NAME`. */
export const noted = (name, command) => `sh -c 'echo $$ > pid-${name}; exec logkit "$@"' - ${command}`;

/** Kills a noted command once it has started and `ready` holds. */
export async function killWhen(box, name, ready, signal = 'SIGKILL') {
  while (box.read(`pid-${name}`) === '' || !ready()) await sleep(10);
  process.kill(Number(box.read(`pid-${name}`)), signal);
}

/** How the messages in some files differ from the events that were sent. Repeats are allowed. */
export function audit(box, files, events) {
  const [sent, got] = [new Set(events), new Set(files.flatMap((file) => box.messages(file)))];
  return { lost: events.filter((event) => !got.has(event)).length, broken: [...got].filter((one) => !sent.has(one)) };
}

export const INTACT = { lost: 0, broken: [] };
