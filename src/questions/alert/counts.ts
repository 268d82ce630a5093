import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { detached, plural } from '../../base/text.ts';
import { formatDuration } from '../../base/units.ts';
import { spelledOut } from '../../language/filter/reading-back.ts';
import {
  type AlertRule,
  type Change,
  DEFAULT_MIN_COUNT,
  type Limit,
  STEPS,
  shownLimit,
  shownShare,
  type Watch,
} from './rule.ts';

export const MAX_GROUPS = 100_000;
export const MAX_TALLIES = 4_000_000;

type Tally = [matching: number, total: number];

interface Group {
  tallies: Map<number, Tally>;
  /** The step from which it has been watched. Too few records prove nothing until a window after that. */
  watched: number;
  /** The step of its last change. Steps that were still filling are judged again, but not those before this one. */
  changed?: number;
  /** While it fires: the step at which it began, and whether for too many records. */
  firing: { step: number; above: boolean } | null;
}

export interface SavedCounts {
  judged: number | null;
  groups: [key: string, group: Omit<Group, 'tallies'> & { tallies: [number, Tally][] }][];
}

/** Holds the number or the share of matching records in a sliding window against the limits, for each group. */
export class CountWatch implements Watch<SavedCounts> {
  /** Whether records that do not match are counted too. */
  readonly needsTotals: boolean;
  private readonly groups = new Map<string, Group>();
  private readonly above: Limit | undefined;
  private judged: number;
  private tallies = 0;

  constructor(
    private readonly rule: AlertRule,
    private readonly report: Report,
    saved?: SavedCounts,
  ) {
    this.above = rule.above ?? (rule.below ? undefined : { amount: 0, isShare: false });
    this.needsTotals = Boolean(rule.above?.isShare || rule.below?.isShare);
    this.judged = saved?.judged ?? Number.NEGATIVE_INFINITY;
    for (const [key, group] of saved?.groups ?? []) {
      this.groups.set(key, { ...group, tallies: new Map(group.tallies) });
      this.tallies += group.tallies.length;
    }
  }

  /** Starts to watch a group, if need be, with no record. */
  open(key: string, step: number): Group {
    let group = this.groups.get(key);
    if (!group && this.groups.size >= MAX_GROUPS) {
      this.report.alert(`more than ${plural(MAX_GROUPS, 'group')}; the later ones are counted together as "(other)"`);
      key = key.replace(/.+/g, '"(other)"');
      group = this.groups.get(key);
    }
    if (!group) {
      group = { tallies: new Map(), watched: step, firing: null };
      this.groups.set(detached(key), group);
    }
    if (step < group.watched) group.watched = step;
    return group;
  }

  add(key: string, step: number, matches: boolean): void {
    const { tallies } = this.open(key, step);
    let tally = tallies.get(step);
    if (!tally) {
      if (++this.tallies > MAX_TALLIES)
        throw new Trouble(
          'too many windows wait to be judged. Take less of the log with --since, or a longer --window.',
        );
      tally = [0, 0];
      tallies.set(step, tally);
    }
    tally[0] += Number(matches);
    tally[1]++;
  }

  judge(last: number, partial: number): Change[] {
    const changes: Change[] = [];
    for (const [key, group] of this.groups) {
      this.slide(key, group, last, partial, changes);
      for (const step of group.tallies.keys()) if (step <= last - STEPS && group.tallies.delete(step)) this.tallies--;
      if (group.tallies.size === 0 && !group.firing && this.rule.below?.isShare !== false) this.groups.delete(key);
    }
    this.judged = Math.max(this.judged, last);
    return changes;
  }

  rewind(step: number): void {
    this.judged = step - 1;
    for (const group of this.groups.values()) {
      group.watched = group.changed = step;
      if (group.firing) group.firing.step = Math.min(group.firing.step, step);
    }
  }

  saved(): SavedCounts {
    return {
      judged: Number.isFinite(this.judged) ? this.judged : null,
      groups: [...this.groups].map(([key, group]) => [key, { ...group, tallies: [...group.tallies] }]),
    };
  }

  /** Moves one group's window a step at a time, and leaps over the times in which nothing can change. */
  private slide(key: string, group: Group, last: number, partial: number, changes: Change[]): void {
    const steps = [...group.tallies.keys()].sort((a, b) => a - b);
    const sum: Tally = [0, 0];
    const count = (at: number, sign: number) => {
      const [matching, total] = group.tallies.get(steps[at]!)!;
      sum[0] += sign * matching;
      sum[1] += sign * total;
    };
    let [entered, left] = [0, 0];
    for (let step = Math.max(this.judged + 1, Math.min(group.watched, steps[0] ?? group.watched)); step <= partial; ) {
      while (entered < steps.length && steps[entered]! <= step) count(entered++, 1);
      while (left < entered && steps[left]! <= step - STEPS) count(left++, -1);
      const change = step >= (group.changed ?? step) && this.changeAt(step, step <= last, group, sum);
      if (change) {
        group.changed = step;
        changes.push({ ...change, group: key });
      }
      const settled = sum[1] === 0 && step >= Math.max(group.watched, group.firing?.step ?? step - STEPS) + STEPS;
      step = settled ? (steps[entered] ?? Number.POSITIVE_INFINITY) : step + 1;
    }
  }

  private changeAt(step: number, whole: boolean, group: Group, [count, total]: Tally) {
    const { above, rule } = this;
    const { below, window, expression, minCount = DEFAULT_MIN_COUNT } = rule;
    const { firing } = group;
    // It takes the least count to start firing. To stop, the share itself must be back, however few records are left.
    const measure = ({ isShare }: Limit) =>
      !isShare ? count : firing || total >= minCount ? count / total : Number.NaN;
    const tooMany = above !== undefined && measure(above) > above.amount;
    const tooFew = below !== undefined && measure(below) < below.amount;
    const watchedLongEnough = step >= group.watched + STEPS;

    // A step that is still filling can show that there are many records, and not yet that there are few.
    if (!firing) {
      if (!tooMany && !(tooFew && (below.isShare || (whole && watchedLongEnough)))) return undefined;
      group.firing = { step, above: tooMany };
    } else {
      // Lasting a whole window keeps a figure that hovers at its limit from firing at every step.
      const lasted = whole && watchedLongEnough && step >= firing.step + STEPS;
      const recovered = !firing.above && below?.isShare === false;
      if (tooMany || tooFew || !(lasted || recovered)) return undefined;
      group.firing = null;
    }

    const endOf = (each: number) => Math.round(((each + 1) * window) / STEPS);
    const isAbove = firing?.above ?? tooMany;
    const share = total > 0 ? Number((count / total).toPrecision(4)) : 0;
    const amount = this.needsTotals
      ? `${count} of ${plural(total, 'record')} (${shownShare(share)})`
      : plural(count, 'record');
    const limit = `${firing ? 'no longer ' : ''}${isAbove ? 'above' : 'below'} ${shownLimit((isAbove ? above : below)!)}`;
    return {
      time: endOf(step),
      firing: !firing,
      figures: {
        count,
        ...(this.needsTotals && { total, share }),
        ...(firing && { since: new Date(endOf(firing.step)).toISOString() }),
      },
      finding: `${amount}${expression ? ` with ${spelledOut(expression)}` : ''} in ${formatDuration(window)}, ${limit}`,
    };
  }
}
