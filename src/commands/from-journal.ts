import { checkProgram } from '../base/child-process.ts';
import { Trouble } from '../base/errors.ts';
import { choice, defineCommand, list, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { stateFlags } from '../cli/flags/common.ts';

export default defineCommand({
  name: 'from-journal',
  kind: 'source',
  summary: "follow systemd's journal",
  description: `
Writes a record for each entry of the journal, with time, message, host, program, pid, unit and an @id, and with the
journal's other fields under their own names. An event's level is the one in its text, or else its PRIORITY. Each
process is a stream of its own, so merge-lines joins a stack trace even while others write.

It reads with journalctl, and sees what its user may see. The group systemd-journal may read all.`,
  args: [{ name: '[FIELD=VALUE...]', help: 'read only the entries that match, as journalctl does' }],
  flags: {
    unit: list('NAME,...', 'read only these units, or those that match these globs', nonEmpty, { short: 'u' }),
    directory: value('DIR', "read the journal's files in this folder, and not this machine's", nonEmpty),
    from: choice(['beginning', 'end'], 'where to start when nothing is saved', { default: 'beginning' }),
    once: toggle('end after the entries that are there now'),
    ...stateFlags,
  },
  examples: [
    [
      'Keep a copy of what one service logs',
      'logkit from-journal --unit payments --state journal.state | logkit merge-lines | logkit to-file payments.ndjson',
    ],
  ],
  sections: {
    Limits: `
An entry of over 16 MiB goes on as text, in pieces marked @partial. Bytes that are not UTF-8 become U+FFFD.`,
    Delivery: `
At least once, with --state: it saves the journal's cursor when the last command of the pipeline has confirmed an entry,
and an entry that is read again has the same @id. The journal deletes its oldest files whether or not they were read.
If the saved entry has gone, it says so, goes on from the next that is left, and ends with exit status 1.`,
  },
  check: () => checkProgram('journalctl'),
  async build({ args, flags, report }) {
    const stray = args.find((text) => !/^([A-Z_][A-Z\d_]*=|\+$)/.test(text));
    if (stray !== undefined)
      throw new Trouble(`expected a match such as PRIORITY=3, not '${stray}'. For a unit, give --unit.`);
    const { JournalSource } = await import('../connectors/journal/source.ts');
    return { source: await JournalSource.open({ ...flags, matches: args }, report) };
  },
});
