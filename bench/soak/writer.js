// An application that logs: `writer.js FILE RATE`. It opens its file again on SIGHUP, and on SIGTERM prints its count.
import { closeSync, openSync, writeSync } from 'node:fs';
import { eventText } from './events.js';

const [path, rate] = process.argv.slice(2);
let fd = openSync(path, 'a');
let seq = 0;
let rest = '';

function write(count, cut) {
  let text = rest;
  for (const end = seq + count; seq < end; seq++) text += `${eventText(seq)}\n`;
  // As a buffered logger does, it stops anywhere: inside a line, or between the lines of a trace.
  const at = text.length - (cut ? Math.floor(Math.random() * 300) : 0);
  writeSync(fd, text.slice(0, at));
  rest = text.slice(at);
}

setInterval(() => write(Math.ceil(Number(rate) / 50), true), 20);
process.on('SIGUSR2', () => write(250_000, false));
process.on('SIGHUP', () => {
  write(0, false);
  closeSync(fd);
  fd = openSync(path, 'a');
});
process.on('SIGTERM', () => {
  write(0, false);
  process.stdout.write(String(seq), () => process.exit());
});
