import { resolve } from 'node:path';
import { plural } from '../../base/text.ts';
import { formatDuration, KiB, MiB } from '../../base/units.ts';
import type { Source } from '../../delivery/contracts.ts';
import { totalSize } from '../../input/file-arguments.ts';
import { ReadProgress } from '../../input/progress.ts';
import { CHUNK, failIfAny, type InputOptions, readOrNote, type Unreadable } from '../../input/read-file.ts';
import { MISS, type Selector } from '../../language/filter/selector.ts';
import { Event } from '../../reading/event.ts';
import { isoMillis, type TimeOptions } from '../../reading/time/time-reader.ts';
import { ZoneWatch } from '../../reading/time/zone-watch.ts';
import { Batch } from '../../records/batch.ts';
import { Sorter } from './sorter.ts';

/** What the chunks of all files may take together. */
const READ_AHEAD = 8 * MiB;

export type TimelineOptions = InputOptions &
  TimeOptions & {
    /** How far a file may step back in time and still come out in order. */
    lateness: number;
    selector: Selector | undefined;
    /** False to read all of each file, even with a range. */
    seek: boolean;
  };

/** One file being merged. */
class MergedFile {
  /** Nothing earlier is expected from this file. */
  frontier = Number.NEGATIVE_INFINITY;
  timeless = 0;
  private last = Number.NEGATIVE_INFINITY;
  private readonly cursor: Event;
  private readonly fileMember: string;

  constructor(
    readonly path: string,
    readonly batches: AsyncGenerator<Batch>,
    private readonly options: TimelineOptions,
  ) {
    this.cursor = new Event(options, options.report);
    this.fileMember = path === '-' ? '' : Buffer.from(`,"file":${JSON.stringify(resolve(path))}`).toString('latin1');
  }

  /** An event with no time stays behind the one before it. */
  add(batch: Batch, rank: number, sorter: Sorter, zones: ZoneWatch): void {
    const { range, selector, lateness, report } = this.options;
    const verdicts = selector?.judge(batch);
    const times: number[] = [];
    for (const event = this.cursor.open(batch); event.next(); ) {
      const own = event.time();
      if (own === undefined) this.timeless++;
      else if (times.push(own) === 1) zones.look(event);
      this.last = own ?? this.last;
      const outside = range && (this.last < range.since || this.last >= range.until);
      if (outside || verdicts?.[event.number] === MISS) {
        report.count('outside the question');
        continue;
      }
      const { record } = event;
      const time = own !== undefined && record.find('time') < 0 ? `,"time":"${isoMillis(own)}"` : '';
      const added = record.fieldCount === 0 ? '' : time + (record.find('file') < 0 ? this.fileMember : '');
      sorter.add(this.last, rank, `${batch.bytes.toString('latin1', record.start, record.end - 2)}${added}}\n`);
    }
    // The middle time, so that a stray date does not put the rest of the file off.
    if (times.length > 0) this.frontier = times.sort((a, b) => a - b)[(times.length - 1) >> 1]! - lateness;
  }
}

/** The events of several files in order of time. It always reads from the file that is furthest behind. */
export function timelineSource(paths: readonly string[], options: TimelineOptions): Source {
  const { report, seek, range, selector, lateness } = options;
  return {
    bounded: true,
    async run(emit, stop) {
      const progress = ReadProgress.of(paths);
      const chunkSize = Math.min(CHUNK, Math.max(8 * KiB, Math.floor(READ_AHEAD / paths.length)));
      const reading = { ...options, range: seek ? range : undefined, chunkSize, progress, total: totalSize(paths) };
      const failures: Unreadable[] = [];
      const files = paths.map((path) => new MergedFile(path, readOrNote(path, reading, failures), options));
      const [sorter, zones] = [new Sorter(), new ZoneWatch(report)];
      try {
        for (const open = new Set(files); open.size > 0; ) {
          const file = [...open].reduce((least, each) => (each.frontier < least.frontier ? each : least));
          for (const batch of sorter.takeDue(file.frontier)) await emit(batch);
          if (stop.aborted) return;
          const next = await file.batches.next();
          if (next.done) open.delete(file);
          else file.add(next.value, files.indexOf(file), sorter, zones);
          await emit(Batch.empty);
        }
        for (const batch of sorter.takeAll()) await emit(batch);
      } finally {
        progress?.erase();
        await Promise.all(files.map((file) => file.batches.return(undefined)));
      }
      selector?.finish();
      for (const { path, timeless, frontier } of files) {
        const fate = Number.isFinite(frontier) ? 'each stays behind the event before it' : 'try --time-format';
        if (timeless > 0) report.warn(`${path} has ${plural(timeless, 'event')} with no time; ${fate}`);
      }
      if (sorter.late > 0)
        report.warn(
          `${plural(sorter.late, 'event')} came out of order, where a file steps back by over ${formatDuration(lateness)}. Raise --lateness.`,
        );
      failIfAny(failures, report);
    },
  };
}
