// Writes the table of known formats in docs/formats.md from the format files. Run it after the build.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const env = { ...process.env, LOGKIT_FORMATS: '', XDG_CONFIG_HOME: '/nonexistent' };
const rows = execFileSync('bin/logkit', ['formats'], { encoding: 'utf8', env })
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .map(({ format, about, fields }) => `| \`${format}\` | ${about} | ${fields && `\`${fields}\` `}|\n`);
const doc = readFileSync('docs/formats.md', 'utf8');
writeFileSync(
  'docs/formats.md',
  doc.replace(/(\| `--format` .*\n.*\n)(?:\|.*\n)+/, (_, heading) => heading + rows.join('')),
);
