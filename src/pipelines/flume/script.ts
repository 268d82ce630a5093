import { Trouble } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import { Agent } from './config.ts';
import { className } from './interceptors.ts';
import { Planner } from './plan.ts';
import { comment, fileName, pipeline } from './shell.ts';

export interface ImportOptions {
  agent?: string | undefined;
  /** Java classes, each with the module for `map` that takes its place. */
  modules: readonly (readonly [type: string, module: string])[];
  environment: NodeJS.ProcessEnv;
}

const STOP = `# A signal to a source stops its pipeline cleanly. The pause is for sources that have had this script's signal too.
stop() {
  trap '' INT TERM HUP
  sleep 1
  kill $(jobs -p) 2> /dev/null
  wait
}
trap 'stop; exit' INT TERM HUP`;

/** A bash script that does what the agent did, and what could not be translated. With any of that, it will not start. */
export function importAgent(text: string, options: ImportOptions): { script: string; problems: string[] } {
  const agent = new Agent(text, options.agent, options.environment);
  const modules = new Map(options.modules.map(([type, module]) => [className(type), module]));
  const types = new Set(
    [...agent.settings].flatMap(([key, { value }]) => (/\.interceptors\..*\.type$/.test(key) ? className(value) : [])),
  );
  for (const type of modules.keys())
    if (!types.has(type)) throw new Trouble(`no interceptor is a ${type}. Check --map.`);
  const pipelines = new Planner(agent, modules).pipelines();
  agent.refuseUnused();
  const problems = [...agent.problems];
  const listed = (title: string, items: string[], ...after: string[]) =>
    items.length > 0 ? [[comment(title), ...items.map((item) => comment(item, '- ')), ...after].join('\n')] : [];

  const sections = [
    `#!/usr/bin/env bash\n${comment(`Flume's agent ${agent.name}, by logkit import-flume. Stop the agent before you start this.`)}`,
    ...listed(
      'NOT TRANSLATED. Deal with each of these, then remove the line that follows them.',
      problems,
      `echo "$0: ${plural(problems.length, 'part')} of the agent could not be translated; see the top of this script" >&2; exit 2`,
    ),
    ...listed('What differs from Flume:', [...agent.notes]),
    `set -o pipefail
# Positions and queues are kept here.
export STATE="\${LOGKIT_FLUME_STATE:-\${XDG_STATE_HOME:-$HOME/.local/state}/logkit/flume}/${fileName(agent.name)}"
mkdir -p "$STATE" || exit 2`,
    STOP,
    ...pipelines.map(({ about, steps }) => `${comment(about)}\n${pipeline(steps)} &\npipelines+=($!)`),
    `# If one pipeline fails, all end, so that whatever runs this script can start it again.
worst=0
for _ in "\${pipelines[@]}"; do
  wait -n
  status=$?
  if ((status > 1)); then stop; exit 2; fi
  worst=$((worst | status))
done
exit $worst`,
  ];
  return { script: `${sections.join('\n\n')}\n`, problems };
}
