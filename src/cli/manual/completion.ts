import type { Command } from '../declaration.ts';
import { flagsOf } from '../flags/common.ts';

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const takesPath = (placeholder: string | undefined) => /FILE|DIR|GLOB/.test(placeholder ?? '');
const firstChoices = (command: Command) => command.args?.[0]?.choices ?? [];

function bash(commands: readonly Command[]): string {
  const arms = commands.map((command) => {
    const flags = flagsOf(command);
    const values = flags
      .filter(({ placeholder }) => placeholder && !takesPath(placeholder))
      .map(
        ({ long, short, choices }) =>
          `${long}${short ? `|-${short}` : ''}) words=${quoted(choices?.join(' ') ?? ' ')};;`,
      );
    const first = firstChoices(command).join(' ');
    return `    ${command.name})
      flags=${quoted([...flags.map(({ long }) => long), '--help'].join(' '))} first=${quoted(first)}
      case $previous in ${values.join(' ')} esac;;`;
  });
  return `_logkit() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} flags= first= words=
  case \${COMP_WORDS[1]} in
${arms.join('\n')}
  esac
  if ((COMP_CWORD == 1)); then words=${quoted(commands.map(({ name }) => name).join(' '))}
  elif [[ $current == -* ]]; then words=$flags
  elif ((COMP_CWORD == 2)); then words=$first
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _logkit logkit
`;
}

function zsh(commands: readonly Command[]): string {
  const arms = commands.map((command) => {
    const specs = flagsOf(command).flatMap(({ long, short, help, placeholder, choices }) => {
      const action = choices ? `(${choices.join(' ')})` : takesPath(placeholder) ? '_files' : ' ';
      const rest = `[${help.replace(/[\\[\]:$`]/g, '\\$&')}]${placeholder ? `:${placeholder.replaceAll(':', '\\:')}:${action}` : ''}`;
      return [long, ...(short ? [`-${short}`] : [])].map((name) => quoted(`*${name}${rest}`));
    });
    const first = firstChoices(command);
    if (first.length > 0) specs.push(quoted(`1:choice:(${first.join(' ')})`));
    return `    ${command.name}) _arguments -s ${[...specs, "'--help[show the help]'", "'*:file:_files'"].join(' \\\n      ')};;`;
  });
  return `#compdef logkit
_logkit() {
  if ((CURRENT == 2)); then
    local -a names=(${commands.map(({ name, summary }) => quoted(`${name}:${summary}`)).join('\n      ')})
    _describe command names
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
${arms.join('\n')}
  esac
}
if [[ $funcstack[1] == _logkit ]]; then _logkit "$@"; else compdef _logkit logkit; fi
`;
}

function fish(commands: readonly Command[]): string {
  const lines = commands.flatMap((command) => {
    const within = `complete -c logkit -n '__fish_seen_subcommand_from ${command.name}'`;
    const first = firstChoices(command);
    return [
      `complete -c logkit -n __fish_use_subcommand -f -a ${command.name} -d ${quoted(command.summary)}`,
      ...(first.length > 0 ? [`${within} -f -a ${quoted(first.join(' '))}`] : []),
      ...flagsOf(command).map(({ long, short, help, placeholder, choices }) => {
        const takes = placeholder && (takesPath(placeholder) ? '-r' : '-x');
        const parts = [
          within,
          `-l ${long.slice(2)}`,
          short && `-s ${short}`,
          takes,
          choices && `-a ${quoted(choices.join(' '))}`,
        ];
        return `${parts.filter(Boolean).join(' ')} -d ${quoted(help.replaceAll('\\', '\\\\'))}`;
      }),
    ];
  });
  return `${lines.join('\n')}\n`;
}

export const COMPLETIONS = { bash, zsh, fish };
