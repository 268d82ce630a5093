import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { DURATION_UNITS, formatDuration, type Period } from '../../base/units.ts';
import type { Zone } from '../../base/zone.ts';
import { startOfPeriod, type TimeRange } from '../../reading/time/instants.ts';
import { Batch } from '../../records/batch.ts';
import type { ChosenEvents } from '../chosen-events.ts';
import { type Summary, wholeInputHold } from '../summary.ts';
import { type Grouper, Groups } from './groups.ts';
import { lengthOf } from './windows/windows.ts';

export interface Comparison {
  /** How much earlier the other period is. */
  period: Period;
  /** The time that is asked about. */
  range: TimeRange;
}

/** The time a period later, or with a `sign` of -1 earlier. Days and longer go by the zone's calendar. */
export function shifted(time: number, period: Period, sign: 1 | -1, zone: Zone): number {
  const length = lengthOf(period);
  if (!Number.isFinite(time) || length % DURATION_UNITS.d !== 0 || period.unit === 'h') return time + sign * length;
  const months = period.amount * (period.unit === 'y' ? 12 : period.unit === 'mo' ? 1 : 0);
  if (months === 0) return zone.fromWall(zone.toWall(time) + sign * length);
  const date = new Date(zone.toWall(time));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + sign * months);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return zone.fromWall(date.getTime());
}

/** Sums up a range of time, or each window of it, beside the same a period before. It answers at the end. */
export function comparedStage(
  { period, range, window, zone }: Comparison & { window: Period | undefined; zone: Zone },
  chosen: ChosenEvents,
  grouper: Grouper,
  report: Report,
): Summary {
  const windows = new Map<number, Groups>();
  const { take, drop, holds } = wholeInputHold();
  const back = (time: number) => shifted(time, period, -1, zone);
  // With no --until and no windows, the earlier period must not run on into the later one.
  const open = window ? range.until : Math.min(range.since, back(Date.now()));
  const earlier = { since: back(range.since), until: Number.isFinite(range.until) ? back(range.until) : open };
  let [newest, earlierCount, timeless] = [Number.NEGATIVE_INFINITY, 0, 0];

  const groupsAt = (time: number) => {
    const start = window ? startOfPeriod(time, window, zone) : 0;
    if (!windows.has(start)) windows.set(start, new Groups());
    return windows.get(start)!;
  };
  const rows = () => {
    if (!window) return grouper.batch(groupsAt(0));
    const last = Number.isFinite(range.until) ? range.until : newest;
    const starts = [...windows.keys()].filter((start) => start <= last).sort((a, b) => a - b);
    return Batch.concat(
      starts.map((start) => grouper.batch(windows.get(start)!, `"time":"${new Date(start).toISOString()}",`)),
    );
  };

  return {
    push(batch) {
      take();
      chosen.each(batch, (event) => {
        const time = event.time();
        if (time === undefined) timeless++;
        const within = ({ since, until }: TimeRange) => time !== undefined && time >= since && time < until;
        if (within(range)) {
          newest = Math.max(newest, time!);
          grouper.add(groupsAt(time!), event);
        }
        if (within(earlier)) {
          earlierCount++;
          grouper.add(groupsAt(shifted(time!, period, 1, zone)), event, true);
        }
        return within(range) || within(earlier);
      });
      grouper.checkMemory();
      return Batch.empty;
    },
    holds,
    preview(most) {
      const all = rows();
      return window ? all.slice(Math.max(0, all.count - most), all.count) : all.slice(0, Math.min(most, all.count));
    },
    end() {
      drop();
      chosen.finish();
      grouper.finish();
      if (timeless > 0)
        report.warn(`left out ${plural(timeless, 'record')} with no time. Try --time-format or --layout.`);
      if (earlierCount === 0)
        report.warn(`no record is from ${formatDuration(lengthOf(period))} earlier. Give the older files too.`);
      return rows();
    },
  };
}
