import { expect, test } from 'vitest';
import { Report } from '../../src/base/report.ts';
import { Zone } from '../../src/base/zone.ts';
import { Template } from '../../src/language/template.ts';
import { Batch } from '../../src/records/batch.ts';
import { AnnotateStage } from '../../src/transforms/annotate.ts';
import { awkwardText, seeded } from '../support/random.js';

const RUNS = 300 * Number(process.env.FUZZ ?? 1);
const report = new Report('test', false, () => {});

test('annotate splices in what it would write by rebuilding the record', () => {
  const set = (key, template) => ({ kind: 'set', key, template: Template.parse(template) });
  const edits = [set('x', '{a}é'), set('y', '"'), set('z', '{b|none}')];
  const stage = (more) => new AnnotateStage({ edits: [...edits, ...more], parsing: { zone: Zone.utc } }, report);
  const [fast, plain] = [stage([]), stage([{ kind: 'drop', key: 'absent' }])];
  for (let seed = 0; seed < RUNS; seed++) {
    const random = seeded(seed);
    const member = () =>
      `"${random.pick(['a', 'b', 'x'])}":${JSON.stringify(awkwardText(random))}${random.pick(['', ' '])}`;
    const batch = Batch.of(random.times(5, () => `{${random.times(3, member).join(',')}}`));
    expect(String(fast.push(batch).bytes), `seed ${seed}`).toBe(String(plain.push(batch).bytes));
  }
});
