import { existsSync } from 'node:fs';
import { Trouble } from '../base/errors.ts';
import { plural } from '../base/text.ts';
import { choice, defineCommand, list, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { rowsSink } from '../cli/terminal/rows.ts';
import { print, recordSink } from '../delivery/standard-output.ts';
import { Batch } from '../records/batch.ts';
import { type Data, DataFile, dataFolder } from '../server/data.ts';
import { dataFlags } from '../server/flags.ts';
import { defaultStore } from '../store/open.ts';
import { sourceName } from '../store/store.ts';

const ACTIONS = ['list', 'add', 'remove', 'password', 'grant', 'revoke', 'token'] as const;

function dashboardId({ dashboards }: Data, text: string): string {
  const [found, another] = dashboards.filter(({ id, title }) => id === text || title === text);
  if (another) throw new Trouble(`several dashboards are called '${text}'. Give the id at the end of its address.`);
  return found?.id ?? text;
}

export default defineCommand({
  name: 'users',
  kind: 'operation',
  summary: 'manage the users of serve, and their rights',
  description: `
Changes the data of serve, whether or not it is running; a running server follows at once.

    list           the users, their rights and the ids of their tokens
    add NAME       a new user, with the rights that the flags give
    remove NAME    ends their sessions and tokens too
    password NAME  sets it, and ends their sessions; their tokens go on working
    grant NAME     gives --admin, or view (with --edit, edit) on --source and --dashboard
    revoke NAME    takes away --admin, --source, --dashboard or --token
    token NAME     prints a new API token

A password comes from --password-file, else from LOGKIT_PASSWORD, else it is asked for.`,
  args: [
    { name: '[ACTION]', help: 'what to do; list if there is none', choices: ACTIONS },
    { name: '[NAME]', help: 'the user' },
  ],
  flags: {
    ...dataFlags,
    admin: toggle('the right to do everything'),
    source: list('NAME,...', 'sources, which need not exist yet', sourceName),
    dashboard: repeated('TITLE', 'a dashboard, by its title or id', nonEmpty),
    edit: toggle('grant edit, and not only view'),
    token: repeated('ID', 'a token to revoke', nonEmpty),
    label: value('TEXT', 'what a new token is for', nonEmpty, { default: 'script' }),
    passwordFile: value('FILE', 'the password is its first line; - is standard input', nonEmpty),
    output: choice(['auto', 'table', 'json', 'csv'], 'the form of the list; auto is a table on a terminal', {
      default: 'auto',
    }),
  },
  examples: [
    ['Add a user who may search one source', 'logkit users add support --source payments --password-file password.txt'],
    ['Let a user change a source', 'logkit users grant oncall --edit --source payments'],
    ['Make a token for a script', "logkit users token oncall --label 'nightly report'"],
    ['See who may do what', 'logkit users list'],
  ],
  async run({ args: [word = 'list', name], flags, terminal, report }, stop) {
    const action = ACTIONS.find((each) => each === word);
    if (!action) throw new Trouble(`'${word}' is not an action. They are: ${ACTIONS.join(', ')}.`);
    const file = new DataFile(dataFolder(flags.store ?? defaultStore(), flags.data));
    if (action !== 'add' && !existsSync(file.path))
      throw new Trouble(`there are no users in ${file.folder}. Give the --store or --data that serve has, or add one.`);

    if (action === 'list') {
      const rows = file.now.users.map(({ name, admin, created, grants, tokens }) => ({
        ...{ name, admin, created: new Date(created).toISOString() },
        rights: grants.map(({ kind, target, right }) => `${right} ${kind} ${target}`).join(', '),
        tokens: tokens.map(({ id, label }) => `${id} (${label})`).join(', '),
      }));
      const sink = (await rowsSink(flags.output, terminal)) ?? recordSink(false);
      await sink.write(Batch.of(rows.map((row) => JSON.stringify(row))));
      await sink.end?.('complete');
      return sink.flush(false);
    }

    if (!name) throw new Trouble(`say whom, as in: logkit users ${action} NAME`);
    const rights = flags.admin || flags.source.length + flags.dashboard.length > 0;
    if (rights && !['add', 'grant', 'revoke'].includes(action))
      throw new Trouble(`--admin, --source and --dashboard go with add, grant and revoke, and not with ${action}`);
    if (flags.token.length > 0 && action !== 'revoke') throw new Trouble('--token goes with revoke');
    if (!rights && flags.token.length === 0 && (action === 'grant' || action === 'revoke'))
      throw new Trouble(`say what to ${action}, as in: logkit users ${action} ${name} --source payments`);

    const users = await import('../server/accounts/users.ts');
    const { hashPassword } = await import('../server/accounts/secrets.ts');
    const { newPassword } = await import('../server/accounts/password-input.ts');
    const hash =
      action === 'add' || action === 'password' ? await hashPassword(await newPassword(flags.passwordFile, stop)) : '';
    const token = await file.change((data) => {
      const user = action === 'add' ? users.addUser(data, name, hash, false) : users.userNamed(data, name);
      const right = action === 'revoke' ? 'none' : flags.edit ? 'edit' : 'view';
      if (action === 'remove') users.removeUser(data, user);
      if (action === 'password') users.setPassword(user, hash);
      if (flags.admin) users.setAdmin(data, user, action !== 'revoke');
      for (const target of flags.source) users.setGrant(data, user, { kind: 'source', target, right });
      for (const text of flags.dashboard)
        users.setGrant(data, user, { kind: 'dashboard', target: dashboardId(data, text), right });
      for (const id of flags.token) users.removeToken(user, id);
      return action === 'token' ? users.addToken(user, flags.label) : undefined;
    });
    const lasting = action === 'password' ? users.userNamed(file.now, name).tokens.length : 0;
    if (lasting > 0) report.warn(`${name} still has ${plural(lasting, 'API token')}. See logkit users revoke --token.`);
    if (token) await print(`${token.secret}\n`);
  },
});
