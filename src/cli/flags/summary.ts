// The flags and the wiring that `stats`, `top` and `patterns` share.

import { fstatSync } from 'node:fs';
import type { Report } from '../../base/report.ts';
import type { Part, Source, Stage } from '../../delivery/contracts.ts';
import { fileSource, tableStages } from '../../input/file-arguments.ts';
import { Selector } from '../../language/filter/selector.ts';
import { parseFilter } from '../../language/filter/syntax.ts';
import { type Summary, silenceNotice } from '../../questions/summary.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import { parseTimeRange } from '../../reading/time/instants.ts';
import { type Call, type Values, value } from '../declaration.ts';
import { isScreen, type RowsOptions, rowsSink } from '../terminal/rows.ts';
import { eventFlags, KIND_FLAGS, rangeFlags } from './common.ts';
import { parseFlags, parseOptions, seekFlags } from './reading.ts';

export const summaryFlags = {
  where: value('EXPR', 'take only the records that match this filter', parseFilter),
  ...rangeFlags,
  ...seekFlags,
  ...parseFlags,
  ...eventFlags,
  ...KIND_FLAGS.summary,
};

export interface SummaryInput {
  source: Source | undefined;
  /** What must come before the summary. */
  stages: Stage[];
  selector: Selector | undefined;
  parsing: ParseOptions;
  /** Whether it may go on for ever. */
  live: boolean;
}

export function summaryInput(
  files: readonly string[],
  flags: Values<typeof summaryFlags>,
  report: Report,
): SummaryInput {
  const { where: expression, tz: zone, raw } = flags;
  const range = parseTimeRange(flags.since, flags.until, zone);
  const parsing = parseOptions(flags);
  const selector = expression || range ? new Selector({ ...parsing, expression, range }, report) : undefined;
  const skips = { range: flags.noSeek ? undefined : range, prefilter: selector?.prefilter };
  const source = fileSource(files, { ...parsing, ...skips, raw, report, events: !flags.lines });
  return {
    source,
    stages: tableStages(source, raw, report),
    selector,
    parsing,
    live: !source && !fstatSync(0).isFile(),
  };
}

export interface SummaryOutput extends RowsOptions {
  /** For a summary that answers only at the end: how to get an answer from input that has none. */
  advice?: string | undefined;
}

export async function summaryPart(
  { flags, terminal, report }: Pick<Call<typeof summaryFlags>, 'flags' | 'terminal' | 'report'>,
  { source, stages, live }: SummaryInput,
  stage: Summary,
  { advice, ...options }: SummaryOutput,
): Promise<Part> {
  const silent = live && advice !== undefined && !isScreen(flags.output, terminal);
  return {
    source,
    stages: [...stages, ...(silent ? [silenceNotice(advice, report)] : []), stage],
    sink: await rowsSink(flags.output, terminal, { ...options, preview: live ? stage.preview : undefined }),
    confirms: advice !== undefined,
  };
}
