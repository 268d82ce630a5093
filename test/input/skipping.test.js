import { gzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { Zone } from '../../src/base/zone.ts';
import { readRecords } from '../../src/input/file-arguments.ts';
import { HIT, Selector } from '../../src/language/filter/selector.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { requiredLiterals } from '../../src/language/literals.ts';
import { SignSearch } from '../../src/records/kernels/sign-search.ts';
import { quiet } from '../reading/formats/support.js';
import { seeded } from '../support/random.js';
import { asText, test } from '../support/sandbox.js';

const START = Date.UTC(2026, 0, 1);
const iso = (second) => new Date(START + second * 1000).toISOString();

const USUAL = {
  text: (at) => `${iso(at)} INFO a.B - status=200 fine`,
  json: (at) => JSON.stringify({ time: iso(at), level: 'info', status: 200 }),
  cri: (at) => `${iso(at)} stdout F ${iso(at)} INFO fine`,
};
const RARE = {
  text: [
    `${iso(0)} ERROR a.B - no\njava.io.IOException: Timeout\n\tat a.B.c(B.java:1)`,
    `${iso(0)} INFO a.B - 转账 status=4.04e2\n\n\tat timeout`,
    `${iso(0)} warning status=404 user="a b"\r`,
    'E0101 10:00:00.000000 7 a.go:1] x',
    '01-01 10:00:00.000 1 2 F Tag: x',
    '<11>Jan  1 10:00:00 a b: c',
    'level=50 status=5e2',
    '# Time: 260101 10:00:00\n# User@Host: a[a] @ b []\nselect timeout',
  ],
  json: [
    '{"level":50,"status":404}',
    '{"severity":"\\u0045RROR","user":"a b"}',
    '{"PRIORITY":"2","MESSAGE":"\\u8f6c\\u8d26"}',
    '{"lvl":"W","status":500.0,"message":"TIMEOUT"}\r',
    '{"level":"err" broken',
  ],
  cri: [`${iso(0)} stdout P ${iso(0)} ER\n${iso(0)} stdout F ROR x\n${iso(0)} stdout F \tat timeout`],
};
const FILTERS = [
  'level=ERROR',
  'level>=WARN',
  'level>ERROR',
  'status=404',
  'status in (404,500)',
  'timeout',
  '转账',
  'user="a b"',
  'timeout or level=FATAL',
  'timeout not level=ERROR',
  'message~IOException',
];

async function matches(path, filter, { sift, events }) {
  const report = quiet();
  const selector = new Selector({ expression: parseFilter(filter), zone: Zone.utc }, report);
  const found = [];
  let read = 0;
  for await (const batch of readRecords(path, {
    report,
    events,
    chunkSize: 1500,
    prefilter: sift ? selector.prefilter : undefined,
  })) {
    read += batch.count;
    for (const [number, verdict] of selector.judge(batch).entries())
      if (verdict === HIT) found.push(String(batch.line(number)));
  }
  return { found, read };
}

describe('searching before parsing', () => {
  test.for([['text'], ['json'], ['cri'], ['text', 'json']])(
    'finds what reading all of %s finds',
    async (kinds, { box, expect }) => {
      let skipped = 0;
      for (const [seed, filter] of FILTERS.entries()) {
        const { pick, chance } = seeded(seed);
        box.write(
          'a.log',
          Array.from({ length: 600 }, (_, at) => (chance(0.04) ? pick(RARE[pick(kinds)]) : USUAL[pick(kinds)](at))),
        );
        const events = seed % 4 !== 3;
        const [plain, prefiltered] = await Promise.all(
          [false, true].map((sift) => matches(box.path('a.log'), filter, { sift, events })),
        );
        expect(prefiltered.found, filter).toEqual(plain.found);
        skipped += plain.read - prefiltered.read;
        for (const record of plain.found.filter((json) => !json.includes('\\u')))
          for (const literals of requiredLiterals(parseFilter(filter)))
            expect(literals.some((text) => record.toLowerCase().includes(text.toLowerCase()))).toBe(true);
      }
      // A container's line may be a piece of an event, so none can be skipped.
      expect(skipped > 1500).toBe(kinds[0] !== 'cri');
    },
  );

  test('finds the signs that a regular expression finds', ({ expect }) => {
    for (let seed = 0; seed < 100; seed++) {
      const { times, pick, below } = seeded(seed);
      const letters = (least, most) => Array.from({ length: least + below(most) }, () => pick('abcdefg'));
      const signs = [0, ...times(10, Number)].map(() => letters(3, 3).map((letter) => letter + pick(['', 'h'])));
      const regex = new RegExp(signs.map((sign) => sign.map((bytes) => `[${bytes}]`).join('')).join('|'));
      const search = new SignSearch(signs);
      for (const text of times(20, () => letters(0, 80).join(''))) {
        const bytes = Buffer.from(text);
        expect(search.find(bytes, new DataView(bytes.buffer, bytes.byteOffset, bytes.length), 0, bytes.length)).toBe(
          text.search(regex),
        );
      }
    }
  });
});

describe.concurrent('--since and --until', () => {
  const RANGE = "--since '2026-01-01 03:00' --until '2026-01-01 03:10'";
  const { below } = seeded(1);
  const events = Array.from({ length: 25_000 }, (_, at) => {
    const time = at % 997 === 0 ? '2066-01-01T00:00:00.000Z' : iso(at - below(60));
    return `${time} INFO ${'x'.repeat(200)}${at % 7 === 0 ? '\n\tat a.B' : ''}`;
  });

  test('skip most of a file that steps back and has stray dates, and lose nothing', async ({ box, expect }) => {
    box.write('a.log', events);
    const [sought, whole] = await Promise.all(
      ['', '--no-seek'].map((flag) => box.sh(`logkit filter --verbose ${flag} ${RANGE} a.log`)),
    );
    expect(sought.records.length).toBeGreaterThan(550);
    expect(sought.stdout).toBe(whole.stdout);
    expect(sought.stderr).toMatch(/skipped [45](\.\d)? MiB/);
    expect(whole.stderr).not.toContain('skipped');
  });

  test('read all of a file that is out of order', async ({ box, expect }) => {
    box.write('a.log', [...events.slice(11_000), ...events.slice(0, 11_000)]);
    const wanted = events.filter((event) => event >= iso(3 * 3600) && event < iso(3 * 3600 + 600));
    expect((await box.sh(`logkit filter -c ${RANGE} a.log`)).stdout).toBe(`${wanted.length}\n`);
  });

  test('skip an archive that starts after the range', async ({ box, expect }) => {
    box.write('a.log.gz', gzipSync(asText(events.slice(20_000, 20_100))));
    expect(await box.sh(`logkit filter -c --verbose ${RANGE} a.log.gz`)).toMatchObject({
      stdout: '0\n',
      stderr: expect.stringContaining('skipped'),
    });
  });
});
