import { gzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { Zone } from '../../src/base/zone.ts';
import { fileSource } from '../../src/input/file-arguments.ts';
import { readRecords } from '../../src/input/read-file.ts';
import { HIT, Selector } from '../../src/language/filter/selector.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { requiredLiterals } from '../../src/language/prefilter.ts';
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

async function matches(path, filter, { prefilters, events }) {
  const report = quiet();
  const selector = new Selector({ expression: parseFilter(filter), zone: Zone.utc }, report);
  const found = [];
  let read = 0;
  for await (const batch of readRecords(path, {
    report,
    events,
    chunkSize: 1500,
    prefilter: prefilters ? selector.prefilter : undefined,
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
          [false, true].map((prefilters) => matches(box.path('a.log'), filter, { prefilters, events })),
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
});

describe.concurrent('--since and --until', () => {
  const range = { since: START + 3 * 3_600_000, until: START + 3 * 3_600_000 + 600_000 };
  const { below } = seeded(1);
  const events = Array.from({ length: 25_000 }, (_, at) => {
    const time = at % 997 === 0 ? '2066-01-01T00:00:00.000Z' : iso(at - below(60));
    return `${time} INFO ${'x'.repeat(200)}${at % 7 === 0 ? '\n\tat a.B' : ''}`;
  });

  /** The events in the range, and what was said, with a seek taken however small the file. */
  async function sought(path, seekFrom = 0) {
    const said = [];
    const report = new Report('', true, (line) => said.push(line));
    const selector = new Selector({ range, zone: Zone.utc }, report);
    const found = [];
    const emit = async (batch) => selector.eachMatch(batch, (event) => found.push(String(event.record)));
    await fileSource([path], { report, events: true, zone: Zone.utc, range, seekFrom }).run(
      emit,
      new AbortController().signal,
    );
    return { found, said: said.join('\n') };
  }

  test('skip most of a file that steps back and has stray dates, lose nothing, and say so', async ({ box, expect }) => {
    box.write('a.log', events);
    const [part, whole] = await Promise.all([0, 2 ** 30].map((seekFrom) => sought(box.path('a.log'), seekFrom)));
    expect(part.found.length).toBeGreaterThan(550);
    expect(part.found).toEqual(whole.found);
    expect(part.said).toMatch(/skipped [45](\.\d)? MiB.*--no-seek/s);
    expect(whole.said).toBe('');
  });

  test('read all of a small file, so that a late line is found', async ({ box, expect }) => {
    box.write('a.log', [...events, `${iso(3 * 3600 + 1)} INFO late`]);
    const job = await box.sh("logkit filter -c late --since '2026-01-01 03:00' --until '2026-01-01 03:10' a.log");
    expect(job).toMatchObject({ stdout: '1\n', stderr: '' });
  });

  test('read all of a file that is out of order', async ({ box, expect }) => {
    box.write('a.log', [...events.slice(11_000), ...events.slice(0, 11_000)]);
    const wanted = events.filter((event) => event >= iso(3 * 3600) && event < iso(3 * 3600 + 600));
    expect((await sought(box.path('a.log'))).found).toHaveLength(wanted.length);
  });

  test('skip an archive that starts after the range', async ({ box, expect }) => {
    box.write('a.log.gz', gzipSync(asText(events.slice(20_000, 20_100))));
    expect(await sought(box.path('a.log.gz'))).toEqual({ found: [], said: expect.stringContaining('skipped') });
  });
});
