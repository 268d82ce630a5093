import { hostname, networkInterfaces } from 'node:os';
import { describe } from 'vitest';
import { program } from '../../scripts/services/toolbox.js';
import { flagsOf } from '../../src/cli/flags/common.ts';
import { loadAllCommands } from '../../src/cli/registry.ts';
import { numbered, test } from '../support/sandbox.js';

const commands = await loadAllCommands();
/** Runs a command line with a terminal for its input and output. */
const inTerminal = (line) => `TERM=xterm script -qec '${line}' /dev/null`;

describe.concurrent('the command line', () => {
  test.for(commands)('$name has help with each flag once, and examples', async (command, { box, expect }) => {
    const { status, stdout } = await box.sh(`logkit ${command.name} --help`);
    const names = flagsOf(command).flatMap(({ long, short }) => (short ? [long, `-${short}`] : long));
    expect([status, new Set(names).size]).toEqual([0, names.length]);
    for (const text of [...names, command.examples[0][1]]) expect(stdout).toContain(text);
  });

  test.for([
    ['tial', 'Did you mean tail'],
    ['mask', 'Did you mean replace --mask'],
    ['tail --onse a', 'Did you mean --once'],
    ['merge-lines --timeout soon', "--timeout 'soon': expected a duration"],
    ["merge-lines --pattern '('", 'not a regular expression'],
    ["to-kafka --topic 'a b'", 'a topic name has'],
    ['annotate-host --interface none0', 'There are:'],
  ])('logkit %s explains itself', async ([line, words], { box, expect }) => {
    const { status, stdout, stderr } = await box.sh(`logkit ${line}`);
    expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
    expect(stderr).not.toContain('    at ');
  });

  test('completes in bash, zsh and fish', async ({ box, expect }) => {
    const [zsh, fish] = ['zsh', 'fish'].map((name) => program(name, { conda: name, debian: name }));
    box.env.HOME = box.folder;
    const bash =
      'source <(logkit completion bash); COMP_WORDS=(logkit merge-lines --role e) COMP_CWORD=3; _logkit; echo $COMPREPLY';
    expect((await box.sh(bash)).stdout).toBe('end\n');
    expect(
      (await box.sh(`${fish} -c 'logkit completion fish | source; complete -C "logkit tail --enc"'`)).stdout,
    ).toMatch(/^--encoding/);
    expect(
      (
        await box.sh(
          `${zsh} -fc 'autoload compinit; compinit -u; source <(logkit completion zsh); echo $_comps[logkit]'`,
        )
      ).stdout,
    ).toBe('_logkit\n');
  });

  test('shows the last ten lines on a terminal, coloured and harmless', async ({ box, expect }) => {
    box.write('a.log', [...numbered(1, 20), 'ERROR \x1b[2J']);
    const { stdout } = await box.sh(inTerminal('timeout --foreground 4 logkit tail a.log'));
    expect(stdout.match(/line \d+/g)).toEqual(numbered(12, 20));
    expect(stdout).toMatch(/\x1b\[31m.*ERROR.* \\x1b\[2J/);
    expect((await box.sh(`NO_COLOR=1 ${inTerminal('logkit tail --once a.log')}`)).stdout).not.toMatch(/\x1b\[\d+m/);
  });
});

describe.concurrent('annotate-host', () => {
  test('adds the name and an outward address, and overwrites nothing', async ({ box, expect }) => {
    const outward = Object.values(networkInterfaces())
      .flat()
      .filter(({ internal }) => !internal)
      .map(({ address }) => address);
    const [record] = (await box.sh('logkit annotate-host', ['{"hostname":"db1"}'])).records;
    expect(record).toEqual({
      hostname: hostname(),
      _hostname: 'db1',
      ip: expect.toBeOneOf(outward.length > 0 ? outward : ['127.0.0.1']),
    });
    expect(
      (await box.sh('logkit annotate-host --preserve-existing --interface lo --ip-key a', ['{"hostname":"db1"}']))
        .stdout,
    ).toBe('{"hostname":"db1","a":"127.0.0.1"}\n');
  });
});

test('format prints a template, or the whole record', async ({ box, expect }) => {
  const record = ['{"time":"2026-01-01T10:00:00Z","level":"WARN","message":"slow","ms":1e3}'];
  expect((await box.sh("logkit format '{time:%H}\\t{ms} {user|-}'", record)).stdout).toBe('10\t1e3 -\n');
  expect((await box.sh('logkit format', record)).stdout).toBe('2026-01-01T10:00:00Z WARN  slow ms=1e3\n');
});
