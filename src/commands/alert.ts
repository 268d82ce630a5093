import { Trouble } from '../base/errors.ts';
import { parseCount, parseDuration, within } from '../base/units.ts';
import { defineCommand, list, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { FILES, KIND_FLAGS } from '../cli/flags/common.ts';
import { filterAndFiles } from '../cli/flags/events.ts';
import { choiceFlags, summaryInput } from '../cli/flags/summary.ts';
import { alertView } from '../cli/terminal/alert-view.ts';
import { showsText } from '../cli/terminal/record-view.ts';
import { textSink } from '../delivery/standard-output.ts';
import { MAX_GROUPS, MAX_TALLIES } from '../questions/alert/counts.ts';
import { leadsToASink } from '../questions/alert/later-sink.ts';
import { MAX_KNOWN } from '../questions/alert/new-patterns.ts';
import { openAlert } from '../questions/alert/relay.ts';
import { DEFAULT_MIN_COUNT, parseLimit } from '../questions/alert/rule.ts';

const figure = (number: number) => number.toLocaleString('en-US');

export default defineCommand({
  name: 'alert',
  kind: 'transform',
  summary: 'say when records become too many or too few, and when that is over',
  description: `
Counts the records that match a filter in a sliding window of their own time. When the count goes above --above or
below --below, it gives one record whose alert is firing, and when that is over, one whose alert is resolved. With
neither limit, one match is enough. A limit such as 5% is a share of all the records in the window. --below 1 notices
silence. With --by, each group fires and resolves by itself.

Each record has time, alert, count, window, the --by fields, and a message in words. A share adds total and share, and
a resolved record has since, the time at which it fired. Send them on with to-exec or to-http.

With --state it remembers its counts and what is firing, so it can be restarted, or run from cron. It passes over the
records that an earlier run has counted, so cron can give it the same files each time.`,
  args: [{ name: '[EXPR]', help: 'a filter for the records to count; by default all' }, FILES],
  flags: {
    window: value('DURATION', 'how far back to count', within(parseDuration, '100ms', '1y'), { default: '5m' }),
    above: value('N', 'fire at more than N records, or more than a share such as 5%', parseLimit),
    below: value('N', 'fire at fewer than N records, or less than a share such as 99%', parseLimit),
    minCount: value('N', 'fire for a share only in a window of at least N records', parseCount, {
      default: String(DEFAULT_MIN_COUNT),
    }),
    by: list('FIELD,...', 'watch each value of these fields by itself', nonEmpty),
    newPatterns: toggle('fire for each pattern of message that has not been seen before'),
    name: value('TEXT', 'a name for the alert, to put in its records', nonEmpty),
    state: value('FILE', 'save in FILE what has been counted and what is firing, and start from there', nonEmpty),
    lateness: value('DURATION', 'how long a live window waits for stragglers (default: 5s at most)', parseDuration),
    ...choiceFlags,
    ...KIND_FLAGS.transform,
  },
  examples: [
    ['When were there over two errors in a minute?', "logkit alert 'level>=ERROR' --window 1m --above 2 app.log"],
    [
      'From cron: a service fails over 5% of its requests',
      "logkit alert 'status>=500' --above 5% --by service --state errors.state app.json | logkit to-file alerts.ndjson",
    ],
    ['A log falls silent', 'logkit tail app.log | logkit alert --below 1 --window 10m'],
    ['A new kind of error', "logkit tail app.log | logkit merge-lines | logkit alert 'level>=ERROR' --new-patterns"],
  ],
  sections: {
    Time: `
The window slides in steps of a twelfth of its length. An alert for too many records, or for a share, lasts at least
one window, so a figure that hovers at its limit does not fire at every step. Too few records fire only once a whole
window has been watched; with --by, that starts at the group's first match.

While the log is silent, its time runs on with the clock. When the input ends, a log that is being written is judged up
to now. One that ends over a day ago is a replay, and is judged up to its last record. Files are judged once all are
read, so their order does not matter. In a live pipe, a record that comes over a window late is left out and reported,
and the exit status is 1.

--new-patterns only learns during the first window of the log, or the first run if that is shorter. A new pattern
resolves a window after it fires.`,
    Limits: `
It watches ${figure(MAX_GROUPS)} groups, and counts further ones together as "(other)". With --below it never forgets a
group. Files can have ${figure(MAX_TALLIES)} steps with a record, over all groups. It knows ${figure(MAX_KNOWN)} kinds of
message, and then forgets the oldest.`,
    Delivery: `
With --state, an alert is saved before it is sent, and sent again by the next run until a sink such as to-http has
confirmed it. Into a file or a foreign command, it counts as delivered once it is written. So it does in any shell
pipeline outside Linux, unless its source has --state; there, use logkit run.

Without --state, a restart starts with no counts, and fires
again. A record is known to have been counted by its @id, and if that is new or absent, by a time before the latest.`,
  },
  async build({ args, flags, report, terminal }) {
    const { expression, files } = filterAndFiles(args);
    const { above, below, newPatterns } = flags;
    const by = [...new Set(flags.by)];
    if (newPatterns && (above || below || by.length > 0))
      throw new Trouble('--new-patterns takes no --above, --below or --by. Make those a second alert.');
    if (!expression && (above?.isShare || below?.isShare))
      throw new Trouble("a share needs a filter, as in: logkit alert 'status>=500' --above 5%");
    if (!expression && !above && !below && !newPatterns)
      throw new Trouble("give a filter or a limit, as in: logkit alert 'level>=ERROR' --above 10 app.log");
    if (below?.amount === 0) throw new Trouble('--below 0 can never fire. For silence, give --below 1.');
    const { source, decoding, stages, ...reading } = await summaryInput(files, flags, report);
    const { selector, parsing, range } = reading;
    const until = range && range.until < Date.now() ? range.until : undefined;
    const alert = await openAlert({ ...flags, expression, by, selector, parsing, until }, flags.state, report);
    const relaySink = showsText(flags.output, terminal) ? textSink(await alertView(flags.tz)) : undefined;
    const awaitsSink = flags.state !== undefined && leadsToASink();
    const confirms = flags.confirm || (!awaitsSink && (!!source || alert.confirms));
    return { source, decoding, stages, ...alert, relaySink, confirms };
  },
});
