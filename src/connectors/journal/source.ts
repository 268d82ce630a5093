import { spawn } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { describeExit, exitOf, signalGroup, tether } from '../../base/child-process.ts';
import { reason, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import type { Emit, Progress, Source } from '../../delivery/contracts.ts';
import { StateFile } from '../../delivery/state-file.ts';
import { Batch } from '../../records/batch.ts';
import { LineReader, type Run } from '../../records/line-reader.ts';
import { type Entry, recordOf } from './entries.ts';

const FORMAT = { name: 'from-journal', version: 1 };

export interface JournalOptions {
  unit: string[];
  directory: string | undefined;
  /** Of the form `FIELD=VALUE`. */
  matches: string[];
  from: 'beginning' | 'end';
  once: boolean;
  state: string | undefined;
}

/** The last entry that was read or, before the first, the time to start from in seconds since 1970. */
type Position = { cursor: string } | { since: number };

/** For a folder with no journal, journalctl says nothing. It looks there, and in a folder for each machine. */
async function checkDirectory(directory: string, report: Report): Promise<void> {
  const names = await readdir(directory).catch((error) => {
    throw new Trouble(`cannot read --directory ${directory}: ${reason(error)}`);
  });
  if (!names.some((name) => /\.journal~?$|^[\da-f]{32}(\.|$)|^remote$/.test(name)))
    report.warn(`--directory ${directory} has no journal files. They end in .journal, as in /var/log/journal.`);
}

/** Reads systemd's journal through journalctl. */
export class JournalSource implements Source<Position> {
  readonly bounded: boolean;
  readonly progress: Progress<Position> | undefined;
  private saved: Position;
  /** The entry that a run starts at, which has been delivered already. */
  private resumesAt: string | undefined;

  private constructor(
    private readonly options: JournalOptions,
    private position: Position,
    private readonly state: StateFile<Position> | undefined,
    private readonly report: Report,
  ) {
    this.bounded = options.once;
    this.saved = position;
    this.resumesAt = 'cursor' in position ? position.cursor : undefined;
    this.progress = state && {
      seeks: false,
      unsaved: () => this.saved !== this.position,
      checkpoint: () => ({ position: this.position, behind: [] }),
      save: async (confirmed) => {
        await state.save(confirmed);
        this.saved = confirmed;
      },
    };
  }

  static async open(options: JournalOptions, report: Report): Promise<JournalSource> {
    if (options.directory !== undefined) await checkDirectory(options.directory, report);
    const state = options.state === undefined ? undefined : new StateFile<Position>(options.state, FORMAT, report);
    const loaded = await state?.open();
    const position = loaded?.data ?? { since: options.from === 'end' && !loaded?.damaged ? Date.now() / 1000 : 1 };
    await state?.save(position);
    return new JournalSource(options, position, state, report);
  }

  async run(emit: Emit, stop: AbortSignal): Promise<void> {
    const child = spawn('journalctl', this.words(), { stdio: ['ignore', 'pipe', 'inherit'], detached: true });
    const exited = exitOf(child, 'journalctl');
    const dismiss = tether(child);
    const end = () => signalGroup(child, 'SIGTERM');
    stop.addEventListener('abort', end);
    try {
      const reader = new LineReader({ name: 'the journal', report: this.report });
      // A last line with no end was cut short, and is read again by the next run.
      for await (const chunk of stop.aborted ? [] : (child.stdout as AsyncIterable<Buffer>)) {
        await emit(Batch.concat(reader.push(chunk).map((run) => this.read(run))));
        if (stop.aborted) break;
      }
      if (stop.aborted) return;
      const exit = await exited;
      if (exit !== 0 || !this.options.once) throw new Trouble(`journalctl ${describeExit(exit)}`);
    } finally {
      stop.removeEventListener('abort', end);
      end();
      dismiss();
    }
  }

  close(): void {
    this.state?.close();
  }

  private words(): string[] {
    const { options, position } = this;
    return [
      ...['--output=json', '--all', '--no-pager', '--no-tail'],
      // With --after-cursor it would pass over the next entry if that of the cursor has been deleted.
      'cursor' in position ? `--cursor=${position.cursor}` : `--since=@${position.since}`,
      ...(options.once ? [] : ['--follow']),
      ...(options.directory === undefined ? [] : [`--directory=${options.directory}`]),
      ...options.unit.map((unit) => `--unit=${unit}`),
      ...options.matches,
    ];
  }

  private read({ batch, text }: Run): Batch {
    // An entry that is too long for a line has become marked pieces of text.
    if (text) return batch;
    const records: string[] = [];
    for (let at = 0; at < batch.count; at++) {
      const entry: Entry = JSON.parse(batch.line(at).toString());
      const { resumesAt } = this;
      this.resumesAt = undefined;
      if (entry.__CURSOR === resumesAt) continue;
      if (resumesAt !== undefined)
        this.report.alert(
          'the last entry that was delivered is not found. If it was deleted, later ones may be gone too.',
        );
      records.push(recordOf(entry));
      this.position = { cursor: entry.__CURSOR };
    }
    return Batch.of(records);
  }
}
