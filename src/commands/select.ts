import { existsSync, fstatSync, statSync } from 'node:fs';
import { Trouble } from '../base/errors.ts';
import { defineCommand } from '../cli/declaration.ts';
import { FILES } from '../cli/flags/common.ts';
import { namesFiles } from '../cli/flags/events.ts';
import { summaryFlags, summaryInput } from '../cli/flags/summary.ts';
import { rowsSink } from '../cli/terminal/rows.ts';
import { selectStage } from '../questions/streaming/select.ts';

export default defineCommand({
  name: 'select',
  kind: 'transform',
  summary: 'keep some fields of each record, as NDJSON, a table or CSV',
  description: `
Gives for each event the fields that you name, in that order. They are read from its text if need be, and a.b reaches
into nested JSON. A field that an event lacks is left out of its record, and is an empty cell in CSV.

Separate the fields by spaces or commas. The arguments at the end that name files are read as files, so use commas if
a field has the name of a file.`,
  args: [{ name: '<FIELD>', help: 'the fields to keep' }, FILES],
  flags: summaryFlags,
  examples: [
    ['The failed requests, as a table', "logkit select time client path status --where 'status>=500' access.log"],
    ['For a spreadsheet', 'logkit select time,service,latency_ms --output csv app.json > requests.csv'],
  ],
  sections: {
    Limits: 'Memory does not grow with the input. A long table is drawn 10,000 rows at a time.',
    Delivery: 'It holds nothing back, and so keeps the promise of its source.',
  },
  async build({ args, flags, report, terminal }) {
    const count = args.findLastIndex((arg, at) => at === 0 || !namesFiles(arg)) + 1;
    const files = args.slice(count);
    const fields = [
      ...new Set(args.slice(0, count).flatMap((arg) => arg.split(',').flatMap((name) => name.trim() || []))),
    ];
    if (fields.length === 0 || (files.length === 0 && count === 1 && /[./]/.test(args[0]!) && existsSync(args[0]!)))
      throw new Trouble('the fields come first, as in: logkit select time level app.log');
    const doubtful = files.find((arg) => /^\w+$/.test(arg) && (statSync(arg).isDirectory() || fstatSync(0).isFIFO()));
    if (doubtful) report.warn(`${doubtful} is read as a file. If it is a field, write ${[...fields, doubtful].join()}`);
    const { source, decoding, stages, live, ...reading } = await summaryInput(files, flags, report);
    return {
      source,
      decoding,
      stages: [...stages, selectStage(fields, reading, report)],
      sink: await rowsSink(flags.output, terminal, { columns: fields, zone: flags.tz, streams: { live } }),
    };
  },
});
