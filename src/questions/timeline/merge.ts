import { resolve } from 'node:path';
import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { formatDuration, MiB } from '../../base/units.ts';
import type { Source } from '../../delivery/contracts.ts';
import { totalSize } from '../../input/file-arguments.ts';
import { ReadProgress } from '../../input/progress.ts';
import { CHUNK, failIfAny, type InputOptions, readOrNote, type Unreadable } from '../../input/read-file.ts';
import type { Selector } from '../../language/filter/selector.ts';
import { Event } from '../../reading/event.ts';
import { isoMillis, type TimeOptions } from '../../reading/time/time-reader.ts';
import { ZoneWatch } from '../../reading/time/zone-watch.ts';
import { Batch } from '../../records/batch.ts';
import { DiskSorter } from '../sort/disk-sorter.ts';
import { BEFORE_ALL, MAX_HELD, Sorter } from './sorter.ts';

/** What the chunks of all files may take together. */
const READ_AHEAD = 8 * MiB;
/** More files than this are read one after another. */
export const MAX_OPEN_FILES = 100;
const FILES_NAMED = 10;

export type TimelineOptions = InputOptions &
  TimeOptions & {
    /** How far a file may step back in time and still come out in order. */
    lateness: number;
    selector: Selector | undefined;
    /** False to read all of each file, even with a range. */
    seek: boolean;
    /** The JSON to give for an event of a file, if that is not its own record. */
    recordOf?: ((event: Event, path: string) => string) | undefined;
  };

/** Takes an event's time, its file's place among the arguments, and its record as latin1. */
type Keep = (time: number, rank: number, line: string) => void;

/** One file being merged. */
class MergedFile {
  /** Nothing earlier is expected from this file. */
  frontier = Number.NEGATIVE_INFINITY;
  timeless = 0;
  private last = BEFORE_ALL;
  private readonly fileMember: string;

  constructor(
    readonly path: string,
    private readonly rank: number,
    readonly batches: AsyncGenerator<Batch>,
    private readonly options: TimelineOptions,
  ) {
    this.fileMember = path === '-' ? '' : latin1(`,"file":${JSON.stringify(resolve(path))}`);
  }

  /** An event with no time stays behind the one before it. */
  add(event: Event, keep: Keep, zones: ZoneWatch): void {
    const { range, selector, lateness, report, recordOf } = this.options;
    const times: number[] = [];
    while (event.next()) {
      const own = event.time();
      if (own === undefined) this.timeless++;
      else if (times.push(own) === 1) zones.look(event);
      this.last = own ?? this.last;
      const outside = range && (this.last < range.since || this.last >= range.until);
      if (selector?.holdsFor(event) === false || outside) report.count('outside the question');
      else keep(this.last, this.rank, recordOf ? latin1(recordOf(event, this.path)) : this.placed(event, own));
    }
    // The middle time, so that a stray date does not put the rest of the file off.
    if (times.length > 0) this.frontier = times.sort((a, b) => a - b)[(times.length - 1) >> 1]! - lateness;
  }

  /** The record with its time and its file, unless it has them. */
  private placed({ record }: Event, own: number | undefined): string {
    const time = own !== undefined && record.find('time') < 0 ? `,"time":"${isoMillis(own)}"` : '';
    const added = record.fieldCount === 0 ? '' : time + (record.find('file') < 0 ? this.fileMember : '');
    return `${record.batch.bytes.toString('latin1', record.start, record.end - 2)}${added}}`;
  }
}

const latin1 = (text: string) => Buffer.from(text).toString('latin1');

/** Reads a file's next batch into `keep`. False at its end. */
type Advance = (file: MergedFile, keep: Keep) => Promise<boolean>;

/** Keeps every file open, and always reads from the one that is furthest behind. */
async function* sideBySide(files: MergedFile[], advance: Advance, { report, lateness }: TimelineOptions) {
  const sorter = new Sorter();
  const keep: Keep = (time, rank, line) => sorter.add(time, rank, line);
  for (const open = new Set(files); open.size > 0; yield Batch.empty) {
    const file = [...open].reduce((least, each) => (each.frontier < least.frontier ? each : least));
    yield* sorter.takeDue(file.frontier);
    if (!(await advance(file, keep))) open.delete(file);
  }
  yield* sorter.takeAll();
  if (sorter.late > 0)
    report.warn(
      `${plural(sorter.late, 'event')} came out of order, where a file steps back by over ${formatDuration(lateness)}. Raise --lateness.`,
    );
}

/** Has one file open at a time, and sorts their events, on disk if need be. */
async function* oneByOne(files: MergedFile[], advance: Advance) {
  const sorter = new DiskSorter(2 * MAX_HELD);
  try {
    for (const file of files)
      while (await advance(file, (time, _, line) => sorter.add([time], line))) yield Batch.empty;
    yield* sorter.batches();
  } finally {
    sorter.close();
  }
}

/** The events of several files in order of time. */
export function timelineSource(paths: readonly string[], options: TimelineOptions): Source {
  const { report, seek, range, selector } = options;
  return {
    bounded: true,
    async run(emit, stop) {
      const progress = ReadProgress.of(paths);
      const many = paths.length > MAX_OPEN_FILES;
      const chunkSize = many ? CHUNK : Math.min(CHUNK, Math.floor(READ_AHEAD / paths.length));
      const reading = { ...options, range: seek ? range : undefined, chunkSize, progress, total: totalSize(paths) };
      const failures: Unreadable[] = [];
      const files = paths.map((path, rank) => new MergedFile(path, rank, readOrNote(path, reading, failures), options));
      const [cursor, zones] = [new Event(options, report), new ZoneWatch(report)];
      const advance: Advance = async (file, keep) => {
        const next = await file.batches.next();
        if (!next.done) file.add(cursor.open(next.value), keep, zones);
        return !next.done;
      };
      try {
        for await (const batch of many ? oneByOne(files, advance) : sideBySide(files, advance, options)) {
          await emit(batch);
          if (stop.aborted) return;
        }
      } finally {
        progress?.erase();
        await Promise.all(files.map((file) => file.batches.return(undefined)));
      }
      selector?.finish();
      reportTimeless(files, report);
      failIfAny(failures, report);
    },
  };
}

function reportTimeless(files: readonly MergedFile[], report: Report): void {
  const lacking = files.filter(({ timeless }) => timeless > 0);
  for (const { path, timeless, frontier } of lacking.slice(0, FILES_NAMED)) {
    const fate = Number.isFinite(frontier) ? 'each stays behind the event before it' : 'try --time-format';
    report.warn(`${path} has ${plural(timeless, 'event')} with no time; ${fate}`);
  }
  if (lacking.length > FILES_NAMED) report.warn(`so do ${plural(lacking.length - FILES_NAMED, 'more file')}`);
}
