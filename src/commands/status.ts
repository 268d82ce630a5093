import { reason, Trouble } from '../base/errors.ts';
import { parseDuration, parseSize } from '../base/units.ts';
import { choice, defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { rewind } from '../connectors/files/follow/status.ts';
import { parseAddress } from '../connectors/listening/address.ts';
import { print } from '../delivery/standard-output.ts';
import { type Health, healthAt, heldTo } from '../pipelines/health/health.ts';
import { metricsOf } from '../pipelines/health/metrics.ts';
import { healthJson, healthTable } from '../pipelines/health/views.ts';

export default defineCommand({
  name: 'status',
  kind: 'operation',
  summary: 'show whether pipelines are healthy, and how far behind they are',
  description: `
Judges each pipeline as a whole, whether or not it is running: its lag, its last confirmation, its retries, and the
records that it dropped, set aside or lost. Name a pipeline by the state of its source, or ask a logkit run that has
--metrics about all of its own.

For a tail there is also a row for each file and rotated generation, with its size, its saved position, the lag between
them, how long that lag has seen no progress, the bytes lost, and why it is idle.

Each problem is a line on standard error. A pipeline has one if:

    it failed, was killed, or hangs
    its sink is retrying, or nothing confirms
    a file cannot be read, or a pattern matches no file
    records are set aside, and have not been sent again
    it lost bytes, or gave another alert, in the last hour
    it is past --max-lag or --max-age`,
  flags: {
    state: repeated('FILE', "the file given to a source's --state, or the folder of a buffer", nonEmpty),
    metrics: repeated('HOST:PORT', 'the address given to run --metrics', parseAddress),
    summary: toggle('give a row for each pipeline, and none for files'),
    output: choice(['auto', 'table', 'json', 'prometheus'], 'the form of the output; auto is a table on a terminal', {
      default: 'auto',
    }),
    maxLag: value('SIZE', 'exit 1 if a pipeline has more than this unconfirmed', parseSize),
    maxAge: value('DURATION', 'exit 1 if a lag has seen no progress for longer than this', parseDuration),
    running: toggle('exit 1 if a pipeline is not running, even after a clean stop'),
    rewind: repeated('GLOB', 'make the next run send these files again; the tail must be stopped', nonEmpty),
  },
  examples: [
    ['See where things stand', 'logkit status --state app.state'],
    ['For a monitor', 'logkit status --state app.state --max-lag 100MB --max-age 1h --output prometheus'],
    ['Send one file again', 'logkit status --state app.state --rewind app.log'],
  ],
  sections: {
    'Exit status': '0 if every pipeline is healthy, 1 if one has a problem, 2 on trouble.',
  },
  async run({ flags, report, terminal }) {
    const states = [...new Set(flags.state)];
    if (states.length + flags.metrics.length === 0)
      throw new Trouble('give the state to look at: logkit status --state FILE');
    if (flags.rewind.length > 0) {
      if (states.length !== 1) throw new Trouble('--rewind takes one --state');
      for (const path of await rewind(states[0]!, flags.rewind, report))
        report.warn(`the next run sends ${path} again`);
      return;
    }
    const found: Health[] = [];
    // One that cannot be looked at must not hide the others.
    const troubles: string[] = [];
    const note = (error: unknown) => void troubles.push(reason(error));
    for (const state of states) await healthAt(state, report).then((health) => found.push(health), note);
    for (const address of flags.metrics) {
      const overview = await (await import('../pipelines/health/listener.ts')).askHealth(address).catch(note);
      found.push(...(overview?.pipelines ?? []));
      for (const problem of overview?.problems ?? []) report.alert(problem);
    }
    const all = found.map((health) => heldTo(health, flags));
    const shown = flags.summary ? all.map((health) => ({ ...health, files: [] })) : all;
    const named = states.length > 1 || flags.metrics.length > 0;
    const output = flags.output === 'auto' ? (terminal ? 'table' : 'json') : flags.output;
    if (output === 'prometheus') await print(metricsOf(shown, named));
    else await print(output === 'table' ? await healthTable(shown) : healthJson(shown));
    for (const { pipeline, problems } of all) for (const problem of problems) report.alert(`${pipeline}: ${problem}`);
    if (troubles.length > 0) throw new Trouble(troubles.join(' '));
  },
});
