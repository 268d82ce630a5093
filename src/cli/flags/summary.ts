// The flags and the wiring that the summaries share.

import { fstatSync } from 'node:fs';
import type { Report } from '../../base/report.ts';
import type { Part } from '../../delivery/contracts.ts';
import { type Input, questionInput } from '../../input/file-arguments.ts';
import type { InputOptions } from '../../input/read-file.ts';
import { Selector } from '../../language/filter/selector.ts';
import { type Summary, silenceNotice } from '../../questions/summary.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import type { TimeRange } from '../../reading/time/instants.ts';
import { parseTimeRange } from '../../reading/time/typed-time.ts';
import type { Call, Values } from '../declaration.ts';
import { isScreen, type RowsOptions, rowsSink } from '../terminal/rows.ts';
import { KIND_FLAGS, rangeFlags } from './common.ts';
import { filterFlag, parseOptions, readingFlags, readingOptions, seekFlags } from './reading.ts';

/** Which events a question is about, and how to read them. */
export const choiceFlags = {
  where: filterFlag('take only the records that match this filter'),
  ...rangeFlags,
  ...seekFlags,
  ...readingFlags,
};

export const summaryFlags = { ...choiceFlags, ...KIND_FLAGS.summary };

export interface SummaryInput extends Input {
  selector: Selector | undefined;
  parsing: ParseOptions;
  range: TimeRange | undefined;
  /** How it reads its files, for `threadedSource`. */
  reading: InputOptions;
  /** Whether it may go on for ever. */
  live: boolean;
}

/** With `lists`, a text that opens as a bare list of messages is taken line by line. A `range` replaces that of the flags. */
export async function summaryInput(
  files: readonly string[],
  flags: Values<typeof choiceFlags> & { lists?: boolean; range?: TimeRange | undefined },
  report: Report,
): Promise<SummaryInput> {
  const { where: expression, tz: zone, lists } = flags;
  const range = flags.range ?? parseTimeRange(flags.since, flags.until, zone);
  const parsing = parseOptions(flags);
  const selector =
    expression || range ? new Selector({ ...parsing, expression, range, asked: true }, report) : undefined;
  const skips = { range: flags.noSeek ? undefined : range, prefilter: selector?.prefilter };
  const reading = { ...(await readingOptions(flags, report)), ...skips, lists };
  const input = questionInput(files, reading);
  return {
    ...input,
    reading: { ...reading, range },
    selector,
    parsing,
    range,
    live: !input.source && !fstatSync(0).isFile(),
  };
}

export interface SummaryOutput extends RowsOptions {
  /** For a summary that answers only at the end: how to get an answer from input that has none. */
  advice?: string | undefined;
}

export async function summaryPart(
  { flags, terminal, report }: Pick<Call<typeof summaryFlags>, 'flags' | 'terminal' | 'report'>,
  { source, decoding, stages, live }: SummaryInput,
  stage: Summary,
  { advice, ...options }: SummaryOutput,
): Promise<Part> {
  const silent = live && advice !== undefined && !isScreen(flags.output, terminal);
  return {
    source,
    decoding,
    stages: [...stages, ...(silent ? [silenceNotice(advice, report)] : []), stage],
    sink: await rowsSink(flags.output, terminal, {
      ...options,
      zone: flags.tz,
      preview: live ? stage.preview : undefined,
    }),
    confirms: advice !== undefined,
  };
}
