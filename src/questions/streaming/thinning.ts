// The stages that pass on some records, unchanged, and drop the rest: `dedupe`, `sample` and `throttle`.
import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { DURATION_UNITS } from '../../base/units.ts';
import type { Stage } from '../../delivery/contracts.ts';
import type { Event } from '../../reading/event.ts';
import { groupOf } from '../../reading/value/group.ts';
import { Batch } from '../../records/batch.ts';
import { BatchWriter } from '../../records/writer.ts';
import { type ChoiceOptions, ChosenEvents } from '../chosen-events.ts';
import { hashOf } from '../stats/distinct.ts';
import { RecentMap } from './recent-map.ts';

export const DEFAULT_MAX_KEYS = 1_000_000;
/** In a long run, the drops are reported this often. */
const REPORT_MS = 10 * DURATION_UNITS.m;

export interface ThinningOptions extends ChoiceOptions {
  by: readonly string[];
}

function thinningStage(options: ThinningOptions, why: string, keeps: (event: Event) => boolean, report: Report): Stage {
  const chosen = new ChosenEvents(options, options.by, report);
  const writer = new BatchWriter();
  let [seen, dropped, reported] = [0, 0, Date.now()];
  const tell = () => {
    if (dropped > 0) report.warn(`dropped ${dropped.toLocaleString('en-US')} of ${plural(seen, 'record')} ${why}`);
    [seen, dropped, reported] = [0, 0, Date.now()];
  };
  return {
    push(batch) {
      writer.open(batch);
      const kept = chosen.visit(batch, (event) => {
        const keep = keeps(event);
        if (keep) writer.keep(event.record);
        return keep;
      });
      seen += batch.count;
      dropped += batch.count - kept;
      report.count('dropped', batch.count - kept);
      if (Date.now() - reported >= REPORT_MS) tell();
      return writer.take();
    },
    end() {
      chosen.finish();
      tell();
      return Batch.empty;
    },
  };
}

/** The group of an event, or undefined if it has none of the fields. */
function grouping(by: readonly string[]): (event: Event) => string | undefined {
  const none = by.map(() => 'null').join('\n');
  return (event) => {
    const key = groupOf(event, by);
    return key === none ? undefined : key;
  };
}

/** All that a record says, whichever file it came from and wherever in it. */
function contentOf({ record }: Event): string {
  const located = record.find('@id') >= 0;
  let content = '';
  for (const slot of record.fieldSlots()) {
    const name = record.keyAt(slot);
    if (!(located && (name === '@id' || name === 'file'))) content += `${name}\n${record.jsonAt(slot)}\n`;
  }
  return content;
}

/** Keeps a record unless one of its group was kept less than `window` away. */
export function dedupeStage(
  options: ThinningOptions & { window: number | undefined; maxKeys: number },
  report: Report,
): Stage {
  const { by, window = Number.POSITIVE_INFINITY, maxKeys } = options;
  const keyOf = by.length > 0 ? grouping(by) : contentOf;
  let time = 0;
  const kept = new RecentMap(maxKeys, (times) => {
    for (const each of times) {
      if (Math.abs(time - each) >= window) continue;
      return report.alert(
        `more than ${plural(maxKeys, 'key')} to remember, so some repeats may pass. Give a shorter --window, or raise --max-keys.`,
      );
    }
  });
  const isFirst = (event: Event) => {
    const key = keyOf(event);
    if (key === undefined) return true;
    if (Number.isFinite(window)) time = event.time() ?? Date.now();
    let first = false;
    kept.update(key, (earlier) => {
      first = earlier === undefined || Math.abs(time - earlier) >= window;
      return first ? time : earlier!;
    });
    return first;
  };
  return thinningStage(options, 'as repeats', isFirst, report);
}

/** Keeps one record of each `oneIn` in a row, or with `by` all the records of one group in `oneIn`. */
export function sampleStage(options: ThinningOptions & { oneIn: number }, report: Report): Stage {
  const { oneIn } = options;
  const keyOf = grouping(options.by);
  let [count, place] = [0, 0];
  const isChosen = (event: Event) => {
    const key = keyOf(event);
    if (key !== undefined) return hashOf(key) % oneIn === 0;
    // The place varies from one block to the next, so that a log that repeats itself does not fall into step.
    if (count % oneIn === 0) place = count === 0 ? 0 : hashOf(String(count)) % oneIn;
    return count++ % oneIn === place;
  };
  return thinningStage(options, `to keep one in ${oneIn}`, isChosen, report);
}

/** Keeps the first `max` records of each group in each period. */
export function throttleStage(options: ThinningOptions & { max: number; per: number }, report: Report): Stage {
  const { by, max, per } = options;
  const counts = new RecentMap(DEFAULT_MAX_KEYS / 5, () => {});
  const hasRoom = (event: Event) => {
    let room = false;
    counts.update(`${Math.floor((event.time() ?? Date.now()) / per)} ${groupOf(event, by)}`, (count = 0) => {
      room = count < max;
      return count + Number(room);
    });
    if (!room) report.warnOnce('records come faster than --max, and those over it are dropped');
    return room;
  };
  return thinningStage(options, 'that were over the limit', hasRoom, report);
}
