import { Trouble } from '../base/errors.ts';
import { parseDuration, within } from '../base/units.ts';
import { type Call, choice, defineCommand, nonEmpty, repeated, toggle, value } from '../cli/declaration.ts';
import { retryFlags, zoneFlags } from '../cli/flags/common.ts';
import { Selector } from '../language/filter/selector.ts';
import { parseFilter } from '../language/filter/syntax.ts';
import { balancing, copying, firstUp, type Wish } from '../pipelines/route/modes.ts';
import { Route } from '../pipelines/route/route.ts';
import { Batch } from '../records/batch.ts';

const MAX_BRANCHES = 64;

/** For each `--to`, the `--when` or `--else` before it. */
function wishesOf(typed: Call['typed'], select: (filter: string) => Selector): Wish[] {
  const wishes: Wish[] = [];
  let wish: Wish = 'all';
  for (const [key, text] of typed) {
    if (key === 'to') wishes.push(wish);
    else if (key !== 'when' && key !== 'else') continue;
    else if (wish !== 'all') throw new Trouble('a --to takes one --when or --else. Join filters with and or or.');
    wish = key === 'to' ? 'all' : key === 'else' ? 'else' : select(text);
  }
  if (wish !== 'all') throw new Trouble('--when and --else go before the --to that they are for');
  return wishes;
}

export default defineCommand({
  name: 'route',
  kind: 'sink',
  summary: 'send records to several commands: copy, choose, balance or fail over',
  description: `
Starts each --to as a shell command and writes records to it. A branch should end in a logkit sink.

    all        each branch gets every record, or those that match the --when
               before it; an --else branch gets those that match no --when
    balance    each file or partition stays with one branch; records with
               no @id go to the branches by turns
    failover   the first branch that is up gets everything

With all, the slowest branch sets the pace and the failure of one ends the pipeline; start a branch with logkit buffer
to let it lag. With balance and failover, a branch that exits, or confirms nothing for --timeout, is ended, and the
others get what it had not confirmed. It is started again later, and takes its records back once it answers.`,
  flags: {
    to: repeated('COMMAND', 'a branch', nonEmpty),
    when: repeated('EXPR', 'give the next --to only the records that match this filter', parseFilter),
    else: toggle('give the next --to the records that match no --when'),
    mode: choice(['all', 'balance', 'failover'], 'how records are shared out', { default: 'all' }),
    timeout: value(
      'DURATION',
      'with balance and failover, how long a branch may stall',
      within(parseDuration, '1s', '1d'),
      {
        default: '20s',
      },
    ),
    ...retryFlags,
    noConfirm: toggle('count a record as delivered once it is written, for branches that do not end in logkit'),
    ...zoneFlags,
  },
  examples: [
    [
      'Everything to Kafka, and errors to a file too',
      "logkit route --to 'logkit to-kafka' --when 'level>=ERROR' --to 'logkit to-file errors.ndjson' < app.json",
    ],
    [
      'Use a file while Kafka is down',
      "logkit tail --state s app.log | logkit route --mode failover --to 'logkit to-kafka' --to 'logkit to-file spare.ndjson'",
    ],
  ],
  sections: {
    Delivery: `
At least once: a record is confirmed when every branch that was sent it has confirmed it. With balance and failover,
put merge-lines before route, or a change of branch can split an event.`,
    Limits: `
64 branches. With balance and failover, up to 64 MiB of unconfirmed records are kept in memory for each. A failed
branch rests for 1 second, or for --timeout if it stalled, and twice as long each time, up to 5 minutes.`,
  },
  build({ flags, typed, report }) {
    const { to: commands, mode, noConfirm, tz: zone } = flags;
    if (commands.length === 0) throw new Trouble("give a branch, as in: logkit route --to 'logkit to-kafka'");
    if (commands.length > MAX_BRANCHES) throw new Trouble(`a route can have ${MAX_BRANCHES} branches`);
    const wishes = wishesOf(typed, (filter) => new Selector({ expression: parseFilter(filter), zone }, report));
    if (mode !== 'all' && wishes.some((wish) => wish !== 'all'))
      throw new Trouble(`--when and --else need --mode all. Put a route with --mode ${mode} inside that branch.`);
    if (mode === 'failover' && noConfirm)
      throw new Trouble('--mode failover needs confirmations. Feed a foreign command through logkit to-exec.');
    const deal = mode === 'all' ? copying(wishes, report) : mode === 'balance' ? balancing(commands.length) : firstUp;
    const explain = () => {
      for (const wish of wishes) if (typeof wish !== 'string') wish.finish();
      return Batch.empty;
    };
    return {
      stages: [{ push: (batch) => batch, end: explain }],
      sink: new Route({ ...flags, commands, deal, spares: mode !== 'all' && !noConfirm }, report),
    };
  },
});
