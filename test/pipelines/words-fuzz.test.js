import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Trouble } from '../../src/base/errors.ts';
import { splitPipeline } from '../../src/pipelines/run/words.ts';
import { seeded } from '../support/random.js';

const PIECES = [
  ...'ab  é\'"\\=:#{}!',
  "'x y'",
  '"$TWO z"',
  '$TWO',
  `\${NONE}`,
  `\${NONE:-d}`,
  '\\\n',
  '\\ ',
  '~/',
  '""',
];

test('a command that is not refused gets the words that bash gives it', () => {
  Object.assign(process.env, { TWO: ' p q', NONE: '' });
  const cases = [];
  for (let seed = 0; seed < 1500 * Number(process.env.FUZZ ?? 1); seed++) {
    const { times, pick } = seeded(seed);
    const line = `words ${times(7, () => pick(PIECES)).join('')} end`;
    try {
      cases.push([line, splitPipeline(line, 'test')[0].slice(1).join('|')]);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
    }
  }
  const script = ['words() { local IFS="|"; printf "%s\\0" "$*"; }', ...cases.map(([line]) => line)].join('\n');
  const given = execFileSync('bash', ['--posix'], { input: script, encoding: 'utf8', maxBuffer: 2 ** 30 }).split('\0');
  expect(cases.filter(([, words], at) => words !== given[at]).slice(0, 5)).toEqual([]);
  expect(cases.length).toBeGreaterThan(500);
});
