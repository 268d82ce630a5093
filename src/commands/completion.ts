import { Trouble } from '../base/errors.ts';
import { defineCommand } from '../cli/declaration.ts';
import { COMPLETIONS } from '../cli/manual/completion.ts';
import { print } from '../delivery/standard-output.ts';

const SHELLS = Object.keys(COMPLETIONS) as (keyof typeof COMPLETIONS)[];

export default defineCommand({
  name: 'completion',
  kind: 'operation',
  summary: 'print the completion script for a shell',
  description: `
Prints a script that completes commands, flags and their values. To load it at every start:

    bash  add to ~/.bashrc:  source <(logkit completion bash)
    zsh   add to ~/.zshrc, after compinit:  source <(logkit completion zsh)
    fish  logkit completion fish > ~/.config/fish/completions/logkit.fish`,
  args: [{ name: '<SHELL>', help: SHELLS.join(', '), choices: SHELLS }],
  flags: {},
  examples: [['Try it in this bash', 'source <(logkit completion bash)']],
  async run({ args, commands }) {
    const shell = SHELLS.find((name) => name === args[0]);
    if (!shell) throw new Trouble(`there is no completion for '${args[0]}'. Choose ${SHELLS.join(', ')}.`);
    await print(COMPLETIONS[shell](await commands.all()));
  },
});
