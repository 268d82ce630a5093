import type { Report } from '../../base/report.ts';
import { plural } from '../../base/text.ts';
import { MiB, type Period } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import { Selector } from '../../language/filter/selector.ts';
import { type Expression, fieldsOf } from '../../language/filter/syntax.ts';
import { ZoneWatch } from '../../reading/time/zone-watch.ts';
import { Batch } from '../../records/batch.ts';
import { type ChoiceFindings, type ChoiceOptions, ChosenEvents } from '../chosen-events.ts';
import { type Summary, wholeInputHold } from '../summary.ts';
import { type Comparison, comparedStage } from './comparison.ts';
import type { Extract } from './extract.ts';
import { Grouper, type GroupOptions, Groups } from './groups.ts';
import { Windows } from './windows/windows.ts';

/** Every option may be left out. With none, the answer is one `count`. */
export type StatsOptions = { [Key in keyof Settings]?: Settings[Key] | undefined } & ChoiceOptions;

interface Settings extends Omit<GroupOptions, 'zone' | 'rate' | 'compared'> {
  /** Adds `matching` and `rate`: how many records of each row match this filter, and what share of them that is. */
  rate: Expression;
  /** The `selector` must let the events of both periods through. */
  comparison: Comparison;
  /** Adds `time`, the start of each window, to the rows. */
  window: Period;
  /** Lets `tick` close windows. Without it, all come out at the end, exact whatever the order of the input. */
  live: boolean;
  lateness: number;
  now(): number;
}

export interface StatsStage extends Summary {
  /** Takes events that another thread has picked. Absent with a window or a comparison. */
  absorb?(extract: Extract, choice: ChoiceFindings): void;
}

export const STATS_DEFAULTS = { percentiles: [50, 90, 95, 99], maxGroups: 1_000_000, maxMemory: 1024 * MiB };

/** Counts records and sums up their numbers, by group and by window. It does no I/O. */
export function statsStage(options: StatsOptions, report: Report): StatsStage {
  const { by = [], of = [], distinct = [], sort = 'count', top, window, zone = Zone.local } = options;
  const { percentiles, maxGroups, maxMemory } = STATS_DEFAULTS;
  const { rate: expression, comparison } = options;
  const rated = expression && new Selector({ zone, ...options.parsing, expression }, report);
  const grouper = new Grouper(
    {
      ...{ by, of, distinct, sort, top, zone },
      rate: rated && ((event) => rated.holdsFor(event)),
      compared: comparison !== undefined,
      percentiles: options.percentiles ?? percentiles,
      maxGroups: options.maxGroups ?? maxGroups,
      maxMemory: options.maxMemory ?? maxMemory,
    },
    report,
    window ? ['time'] : [],
  );
  const chosen = new ChosenEvents(
    options,
    [...by, ...of, ...distinct, ...(expression ? fieldsOf(expression) : [])],
    report,
  );
  if (comparison) return comparedStage({ ...comparison, window, zone }, chosen, grouper, report);
  if (!window) return totalStage(chosen, grouper);
  const { live = false, lateness, now = Date.now } = options;
  return windowStage(chosen, grouper, new Windows({ window, zone, live, lateness, now }, grouper, report), report);
}

function totalStage(chosen: ChosenEvents, grouper: Grouper): StatsStage {
  const groups = new Groups();
  const { take, drop, holds } = wholeInputHold();
  return {
    push(batch) {
      take();
      chosen.each(batch, (event) => {
        grouper.add(groups, event);
        return true;
      });
      grouper.checkMemory();
      return Batch.empty;
    },
    absorb(extract, choice) {
      chosen.absorb(choice);
      grouper.addAll(groups, extract);
      grouper.checkMemory();
    },
    holds,
    preview: (most) => Batch.of(grouper.rows(groups, '', most)),
    end() {
      drop();
      chosen.finish();
      grouper.finish();
      return grouper.batch(groups);
    },
  };
}

function windowStage(chosen: ChosenEvents, grouper: Grouper, windows: Windows, report: Report): Summary {
  const advice = 'Try --time-format or --layout.';
  const zones = new ZoneWatch(report);
  let [timed, timeless] = [0, 0];
  return {
    relayWarning:
      'the source cannot go back to the start of a window, so a restart may give a window again with part of its records',
    push(batch) {
      windows.wind();
      const timedBefore = timed;
      chosen.each(batch, (event) => {
        const time = event.time();
        if (time === undefined) {
          timeless++;
          return false;
        }
        if (timed++ === timedBefore) zones.look(event);
        return windows.add(time, event);
      });
      grouper.checkMemory();
      return Batch.empty;
    },
    tick(tick) {
      if (timed === 0 && timeless > 0) report.warnOnce(`no record so far has a time, so there is no window. ${advice}`);
      return Batch.of(windows.tick(tick));
    },
    holds: () => windows.holds(),
    preview: (most) => Batch.of(windows.preview(most)),
    end(end) {
      chosen.finish();
      grouper.finish();
      if (timeless > 0) report.warn(`left out ${plural(timeless, 'record')} with no time. ${advice}`);
      return Batch.of(windows.end(end));
    },
  };
}
