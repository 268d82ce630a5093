import { unheard } from '../../base/report.ts';
import { MISS, Selector } from '../../language/filter/selector.ts';
import { parseFilter } from '../../language/filter/syntax.ts';
import { explainStage } from '../../questions/explain/stage.ts';
import { eventsOf } from '../../store/search/found.ts';
import { rowsOf } from '../reports/summaries.ts';
import type { Explanation, Search } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { matches } from './matches.ts';
import { commandLine, readScope, searchLine } from './question.ts';

export type Explained = Search & { around?: string };

/** The search for both sides: the matches in the wider range, or without one, all the events of the range. */
export function bothSides({ around, ...search }: Explained): Search {
  const [since, until] = around?.split('/') ?? [];
  return around ? { ...search, since, until } : { ...search, q: undefined };
}

/** The findings of `explain`. It weighs a sample, so each is counted again, to give the number that a click will find. */
export async function explain(input: OfSource & Explained, job: Job): Promise<Explanation> {
  const { source, around, q, since, until, tz } = input;
  const { expression, range, zone } = readScope(input);
  const both = { ...bothSides(input), source };
  const stage = explainStage(around ? { during: range, zone } : { expression, zone }, job.report);
  for await (const found of matches(both, job)) stage.push(eventsOf(found));
  const findings = rowsOf(stage.end!({ keeps: () => false }), (row) => ({
    field: row.text('field')!,
    value: row.text('value'),
    share: Number(row.text('share')),
    baseline_share: Number(row.text('baseline_share')),
    count: 0,
    filter: row.text('filter')!,
  }));
  const selectors = findings.map(({ filter }) => new Selector({ expression: parseFilter(filter), zone }, unheard()));
  for await (const found of findings.length > 0 ? matches(input, job) : []) {
    for (const [at, selector] of selectors.entries())
      findings[at]!.count += selector.judge(eventsOf(found)).filter((verdict) => verdict !== MISS).length;
  }
  const asking = around ? commandLine('explain', { since, until, tz }) : commandLine('explain', { tz }, q);
  const command = `${searchLine(job.settings.store, source, both)} | ${asking}`;
  return { ...stage.totals(), findings, command, warnings: job.warnings };
}
