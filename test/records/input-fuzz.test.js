// Damaged forms of what we parse ourselves must give a result or a Trouble, and nothing else. FUZZ=100 runs longer.
import { readFileSync } from 'node:fs';
import { Trouble } from '../../src/base/errors.ts';
import { Report } from '../../src/base/report.ts';
import { Zone } from '../../src/base/zone.ts';
import { TAIL_STATE } from '../../src/connectors/files/follow/state/known-files.ts';
import { LineCutter } from '../../src/connectors/files/line-cutter.ts';
import { decodeMark } from '../../src/delivery/marks/mark.ts';
import { reviveDeadLetters } from '../../src/delivery/sinks/dead-letters.ts';
import { StateFile } from '../../src/delivery/state-file.ts';
import { compileFilter } from '../../src/language/filter/evaluate.ts';
import { parseFilter } from '../../src/language/filter/syntax.ts';
import { Template } from '../../src/language/template.ts';
import { mergeStages } from '../../src/reading/events/stages.ts';
import { parseTime } from '../../src/reading/time/typed-time.ts';
import { originLabel } from '../../src/records/kernels/wrap-lines.ts';
import { LineReader } from '../../src/records/line-reader.ts';
import { LogRecord } from '../../src/records/record.ts';
import { seeded } from '../support/random.js';
import { ROOT, test } from '../support/sandbox.js';

const RUNS = 3000 * Number(process.env.FUZZ ?? 1);
const PIECES = [...'"\'\\{}[]():,|=~!<>*%@.- \n\r\t\0é9', '\ufeff', ' and ', 'null', '\0'.repeat(9), '9'.repeat(30)];
const RECORD = LogRecord.of('{"time":"2026-01-01T10:00:00Z","level":"WARN","a":{"b":[1]},"message":"x"}');
const quiet = () => new Report('fuzz', false, () => {});
const fixture = (name) => readFileSync(`${ROOT}/test/fixtures/${name}`, 'utf8');

function damaged(dice, text) {
  let bytes = Buffer.from(text);
  for (let edits = 1 + dice.below(4); edits > 0; edits--) {
    const [at, from] = [dice.below(bytes.length + 1), dice.below(bytes.length)];
    const piece = dice.pick([
      Buffer.from(dice.pick(PIECES)),
      Buffer.of(dice.below(256)),
      bytes.subarray(from, from + dice.below(20)),
    ]);
    bytes = Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at + dice.below(3))]);
  }
  return bytes;
}

function readsAsRecords(batch) {
  const lines = String(batch.bytes).split('\n').slice(0, -1);
  if (lines.length !== batch.count || !lines.every((line) => JSON.parse(line))) throw new Error('not records');
}

const TARGETS = {
  records: [
    `${fixture('dead-letters-v1.ndjson')}{"log":"a","stream":"stdout"}\n2026-01-01T10:00:00Z stdout P a\n1 x\n\tat y\n{"message":"\\t","@id":"a:1","n":[1]}\n`,
    (bytes) => {
      const reader = new LineReader({ name: 'input', report: quiet() });
      const stages = [reviveDeadLetters(), ...mergeStages({}, quiet())];
      for (const { batch } of [...reader.push(bytes), ...reader.end()])
        readsAsRecords(stages.reduce((input, stage) => stage.push(input), batch));
      for (const stage of stages.slice(1)) readsAsRecords(stage.end({ keeps: () => false }));
    },
  ],
  'log files': [
    '\ufeffone\r\n转账\nthree',
    (bytes, dice) => {
      const cutter = new LineCutter(dice.pick(['utf-8', 'gbk', 'utf-16le']), 16, quiet());
      const place = { file: 'a', label: originLabel('file', 'a', 'b'), atEnd: true, final: true };
      for (let offset = 0; offset < bytes.length; ) {
        const { batch, used } = cutter.cut({
          ...place,
          offset,
          bytes: bytes.subarray(offset),
          before: bytes.subarray(0, offset),
        });
        if (used === 0) throw new Error('stuck');
        readsAsRecords(batch);
        offset += used;
      }
    },
  ],
  marks: [fixture('marks-v1.ndjson').split('\n')[0], (bytes) => decodeMark(String(bytes))],
  filters: [
    `level>=WARN and (a.b in (1,"x") or message~'^(x)+') not "y z" time<2026-01-01 n=*`,
    (bytes) => compileFilter(parseFilter(String(bytes)))(RECORD),
  ],
  templates: [
    '{{{a.b|-}}} {time:%Y%m%d %-H %3N} {x|y}',
    (bytes) => Template.parse(String(bytes)).render(RECORD, Zone.utc),
  ],
  times: [
    '2026-01-01 10:00:00.123+01:00',
    (bytes) => new Date(parseTime(String(bytes), Zone.named('Europe/Berlin'))).toISOString(),
  ],
  'relative times': ['15mo@w', (bytes) => new Date(parseTime(String(bytes), Zone.utc)).toISOString()],
};

test.for(Object.keys(TARGETS))('damaged %s', { timeout: 3_600_000 }, (name, { expect }) => {
  const [sample, parse] = TARGETS[name];
  const dice = seeded(RUNS);
  const crashes = [];
  for (let run = 0; run < RUNS && crashes.length === 0; run++) {
    const bytes = damaged(dice, sample);
    try {
      parse(bytes, dice);
    } catch (error) {
      if (!(error instanceof Trouble)) crashes.push([bytes.toString('latin1'), error.stack]);
    }
  }
  expect(crashes).toEqual([]);
});

test('a damaged state is never taken for other positions', { timeout: 3_600_000 }, ({ box, expect }) => {
  const dice = seeded(RUNS);
  const sample = fixture('tail-state-v1.json');
  for (let run = 0; run < RUNS / 5; run++) {
    box.write('s', damaged(dice, sample));
    try {
      const { data } = new StateFile(box.path('s'), TAIL_STATE, quiet()).load();
      if (data) expect(data).toEqual(JSON.parse(sample).data);
    } catch (error) {
      expect(error).toBeInstanceOf(Trouble);
    }
  }
});
