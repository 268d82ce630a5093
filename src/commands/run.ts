import { statSync } from 'node:fs';
import { Trouble } from '../base/errors.ts';
import { defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { parseAddress } from '../connectors/listening/address.ts';

export default defineCommand({
  name: 'run',
  kind: 'operation',
  summary: 'run pipelines of logkit commands, and keep them running',
  description: `
Runs logkit commands joined by |, with the output that the shell would give, in one process and with one exit status.
That suits systemd and small hosts. The word logkit before each command is optional.

Quotes, comments, continued lines, ~, unquoted globs, $NAME and \${NAME:-default} work as in the shell; a variable that
is not set is an error. Other programs, redirections and the rest of the shell's syntax are refused.

Given several pipelines, a folder, --restart or --metrics, it supervises. Each pipeline then has a process of its own,
and one that fails is started again, unless its input has an end. SIGHUP reads the files again.`,
  args: [{ name: '[PIPELINE...]', help: 'a pipeline, quoted as one argument' }],
  flags: {
    file: repeated('FILE', 'read a pipeline from FILE, or from each *.pipeline in a folder', nonEmpty, { short: 'f' }),
    restart: toggle('supervise even a single pipeline'),
    metrics: value('HOST:PORT', "serve Prometheus's metrics at /metrics, and the health at /health", parseAddress),
    check: toggle('say whether the pipelines would start, and run nothing'),
  },
  examples: [
    ['Ship in one process', `logkit run "tail --state app.state 'logs/*/app.log' | merge-lines | to-kafka"`],
    [
      'Keep a pipeline in a file',
      "echo 'filter level=ERROR app.json | stats --by service' > errors && logkit run -f errors",
    ],
    ['Try a pipeline before it goes live', "logkit run --check 'tail --once --state app.state app.log | to-file copy'"],
  ],
  sections: {
    Supervising: `
A pipeline is named after its file, or numbered. The wait before a restart doubles from 1 second to 1 minute.

At SIGHUP every new or changed pipeline is checked. If one fails, nothing changes. Otherwise those that were changed or
removed stop cleanly, the new ones start, and the rest are not touched. To restart one whose text is the same, as after
a change to its certificate, send SIGTERM to its process.

The pipeline of a lone -f FILE is reloaded too, and supervised from then on, if it follows its input, ends in a sink and
has no terminal. SIGHUP stops any other pipeline that is not supervised.

/health answers 200 if every pipeline is healthy, as logkit status judges it, and otherwise 503. Other machines are
given the figures, and only this one the reasons, which name files and servers. A port alone is served on loopback.`,
    Checking: `
--check reads every command and flag, loads modules and certificates, and looks for files, folders and programs. It
contacts no server and takes no lock, so it is safe beside a running pipeline. Run it as that pipeline's user. It does
not look into the branches of a route, which are shell commands.`,
    'Exit status': 'The worst of the commands: 0 all done and delivered, 1 finished but look, 2 trouble.',
    Limits: `
256 pipelines, and 1 MiB in each file. A supervised pipeline cannot read standard input.`,
  },
  async run({ args, flags, report, terminal, commands }, stop) {
    const { orParentGone } = await import('../pipelines/run/helper.ts');
    const { obey, SUPERVISED } = await import('../pipelines/run/child.ts');
    if (process.send && process.env[SUPERVISED]) process.exit(await obey(commands, orParentGone(stop)));
    if (args.length + flags.file.length === 0 || (args.length > 1 && args.some((text) => !/\s/.test(text))))
      throw new Trouble("give each pipeline in quotes or with -f FILE, as in: logkit run 'tail app.log | to-kafka'");

    const { readPlans } = await import('../pipelines/run/plans.ts');
    const plans = readPlans(args, flags.file);
    const setting = { commands, report, terminal };
    const inFolder = flags.file.some((path) => statSync(path).isDirectory());
    const supervises = plans.length > 1 || inFolder || flags.restart || flags.metrics !== undefined;
    if (flags.check) return (await import('../pipelines/run/check.ts')).checkPlans(plans, setting, supervises);
    const options = { ...setting, readPlans: () => readPlans(args, flags.file), metrics: flags.metrics, stop };
    if (supervises) {
      const { Supervisor } = await import('../pipelines/run/supervisor.ts');
      return new Supervisor({ ...options, terminal: false }).run(plans);
    }
    if (flags.file.length > 0 && !terminal) {
      const { runReloading } = await import('../pipelines/run/single.ts');
      return runReloading(plans[0]!, { ...options, stop: orParentGone(stop) });
    }
    const { runCommands } = await import('../pipelines/run/builder.ts');
    await runCommands(plans[0]!.lists, { ...setting, stop: orParentGone(stop) });
    report.noteCounts();
  },
});
