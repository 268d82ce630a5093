import { toNumber } from '../base/number.ts';
import type { Report } from '../base/report.ts';
import { detached, plural } from '../base/text.ts';
import { Draft } from '../pipe/draft.ts';
import type { Fields } from '../pipe/record.ts';
import type { Distribution } from './distribution.ts';

export interface GroupOptions {
  by: readonly string[];
  of: readonly string[];
  percentiles: readonly number[];
  maxGroups: number;
  /** Passed in, so that a plain count need not load the histogram library. */
  newDistribution(): Distribution;
}

interface Group {
  /** The JSON of each `by` field. */
  keys: string[];
  count: number;
  distributions: Distribution[];
}

export function columnsOf({ by, of, percentiles }: Pick<GroupOptions, 'by' | 'of' | 'percentiles'>): string[] {
  const figures = ['sum', 'min', 'max', 'mean', ...percentiles.map((percent) => `p${percent}`)];
  return [...by, 'count', ...of.flatMap((field) => figures.map((figure) => `${field}_${figure}`))];
}

/** Counts records, and sums up their numbers, for each value of some fields. */
export class Groups {
  private readonly groups = new Map<string, Group>();
  private overflow: Group | undefined;
  private readonly skipped: number[];

  constructor(
    private readonly options: GroupOptions,
    private readonly report: Report,
  ) {
    this.skipped = options.of.map(() => 0);
    if (options.by.length === 0) this.groups.set('', this.newGroup([]));
  }

  add(fields: Fields): void {
    const { by, of } = this.options;
    let key = '';
    for (let at = 0; at < by.length; at++) key += (at === 0 ? '' : '\n') + (fields.json(by[at]!) ?? 'null');
    const group = this.groups.get(key) ?? this.admit(detached(key));
    group.count++;
    for (let at = 0; at < of.length; at++) {
      const text = fields.text(of[at]!);
      const number = text === undefined ? undefined : toNumber(text);
      if (number !== undefined) group.distributions[at]!.add(number);
      else if (text !== undefined) this.skipped[at]!++;
    }
  }

  /** The rows in order: largest first by a figure, or rising by a `by` field. */
  rows(sort: string, top = Number.POSITIVE_INFINITY): string[] {
    const columns = columnsOf(this.options);
    const column = columns.lastIndexOf(sort);
    const rows = [...this.groups.values(), ...(this.overflow ? [this.overflow] : [])].map((group) =>
      this.values(group),
    );
    const direction = column < this.options.by.length ? 1 : -1;
    rows.sort((a, b) => compare(a[column]!, b[column]!, direction) || compare(a.join(), b.join(), 1));
    return rows
      .slice(0, top)
      .map((values) => values.reduce((draft, json, at) => draft.add(columns[at]!, json), new Draft()).toString());
  }

  finish(): void {
    for (const [at, count] of this.skipped.entries()) {
      if (count > 0)
        this.report.warn(
          `left out ${plural(count, 'value')} of ${this.options.of[at]} that ${count === 1 ? 'is' : 'are'} not a number`,
        );
    }
  }

  private admit(key: string): Group {
    const { maxGroups, by } = this.options;
    if (this.groups.size < maxGroups) return this.groups.set(key, this.newGroup(key.split('\n'))).get(key)!;
    this.report.alert(
      `more than ${plural(maxGroups, 'group')}; the later ones are counted together as "(other)". See --max-groups.`,
    );
    this.overflow ??= this.newGroup(by.map(() => '"(other)"'));
    return this.overflow;
  }

  private newGroup(keys: string[]): Group {
    return { keys, count: 0, distributions: this.options.of.map(() => this.options.newDistribution()) };
  }

  private values({ keys, count, distributions }: Group): string[] {
    const figures = distributions.flatMap((each) => {
      const all = [
        each.sum,
        each.min,
        each.max,
        each.sum / each.count,
        ...this.options.percentiles.map((percent) => each.percentile(percent)),
      ];
      return all.map((figure) =>
        each.count === 0 ? 'null' : JSON.stringify(Number.isInteger(figure) ? figure : Number(figure.toPrecision(15))),
      );
    });
    return [...keys, String(count), ...figures];
  }
}

/** Numbers by size and before text; null last whatever the direction. */
function compare(a: string, b: string, direction: number): number {
  if (a === b) return 0;
  if (a === 'null' || b === 'null') return a === 'null' ? 1 : -1;
  const [x, y] = [toNumber(a), toNumber(b)];
  if (x !== undefined && y !== undefined) return (x - y) * direction;
  return (x !== undefined ? -1 : y !== undefined ? 1 : a < b ? -1 : 1) * direction;
}
