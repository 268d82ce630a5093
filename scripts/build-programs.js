// Makes what bin/program.js runs: dist/logkit.js with every command, and dist/logkit-NAME.js for some commands alone.
// Each has a cache of compiled code beside it, which comes from running it on a few lines.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { init, parse } from 'es-module-lexer';
import { build } from 'esbuild';

const LINES = `2026-01-01 10:00:00,123 ERROR [main] Ledger - failed ms=1
\tat a.B(B.java:1)
192.0.2.1 - - [01/Jan/2026:10:00:00 +0000] "GET /a?b=1 HTTP/1.1" 404 1 "-" "curl"
{"time":"2026-01-01T10:00:00Z","level":"error","ms":2}
`;

/**
 * The programs, by the commands that each holds. Loading all commands takes 10 ms longer than loading a few, so those
 * that people wait for are bundled apart. None of them may load another command.
 */
const PROGRAMS = {
  logkit: {
    runs: [['run', "tail --once a.log | merge-lines --pattern '^\\d' | annotate-host --no-ip | filter level=ERROR"]],
  },
  'logkit-questions': {
    commands: ['filter', 'format', 'parse', 'stats'],
    runs: [
      ['filter', '-c', 'level=ERROR or status=404 or word', 'a.log'],
      ['stats', '--by', 'level', '--of', 'ms'],
      ['parse'],
    ],
  },
  'logkit-stages': {
    commands: ['annotate-host', 'merge-lines'],
    runs: [['merge-lines']],
  },
};

/** A program as the one function that bin/program.js calls, with each import() turned into a call of its argument. */
async function bundle(name, commands, options) {
  const leaveOutOthers = ({ onLoad }) =>
    onLoad({ filter: /src.commands.[\w-]+\.ts$/ }, ({ path }) =>
      commands.includes(basename(path, '.ts')) ? undefined : { contents: '' },
    );
  const plugins = commands ? [{ name: 'commands', setup: leaveOutOthers }] : [];
  const { outputFiles } = await build({ ...options, plugins, entryPoints: ['src/cli/main.ts'], write: false });
  // ASCII is read with no decoding, into half the memory. esbuild escapes all but comments and regular expressions.
  const escaped = (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped);
  const starts = parse(text)[0].map((found) => found.importStart);
  const pieces = [0, ...starts].map((start, at) => text.slice(at === 0 ? 0 : start + 'import'.length, starts[at]));
  writeFileSync(`dist/${name}.js`, `(function (require, __filename, importModule) {${pieces.join('importModule')}\n})`);
}

/** `options` are esbuild's. */
export async function buildPrograms(options) {
  await init;
  mkdirSync('dist', { recursive: true });
  for (const file of readdirSync('dist')) if (file.endsWith('.cache')) rmSync(`dist/${file}`);
  const programs = Object.entries(PROGRAMS);
  await Promise.all(programs.map(([name, { commands }]) => bundle(name, commands, options)));
  const homes = programs.flatMap(([name, { commands = [] }]) => commands.map((command) => [command, name]));
  writeFileSync('dist/programs.json', JSON.stringify(homes));
}

/** Call once all else that a command needs is in dist/. */
export async function buildCaches() {
  const cwd = mkdtempSync(join(tmpdir(), 'logkit-build-'));
  const precompile = async ({ runs }) => {
    for (const words of runs) {
      const running = promisify(execFile)(process.execPath, [resolve('scripts/precompile.cjs'), ...words], { cwd });
      running.child.stdin.on('error', () => {}).end(LINES);
      await running;
    }
  };
  try {
    writeFileSync(join(cwd, 'a.log'), LINES);
    await Promise.all(Object.values(PROGRAMS).map(precompile));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
