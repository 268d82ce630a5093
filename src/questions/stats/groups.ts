import { Trouble } from '../../base/errors.ts';
import { toNumber } from '../../base/number.ts';
import type { Report } from '../../base/report.ts';
import { detached, plural } from '../../base/text.ts';
import { formatSize } from '../../base/units.ts';
import { Gauge } from '../../reading/value.ts';
import type { Fields } from '../../records/record.ts';
import type { Budget } from './budget.ts';
import { Distinct, EXACT_DISTINCT } from './distinct.ts';
import { Distribution } from './distribution.ts';

export interface GroupOptions {
  by: readonly string[];
  of: readonly string[];
  distinct: readonly string[];
  percentiles: readonly number[];
  /** A column. Rows go largest first by a figure, or rising by a `by` field. */
  sort: string;
  top: number | undefined;
  /** For all open windows together. */
  maxGroups: number;
  maxMemory: number;
}

interface Group {
  /** The JSON of each `by` field, a line each. */
  key: string;
  count: number;
  distributions: readonly Distribution[];
  distincts: readonly Distinct[];
}

const GROUP_BYTES = 160;
const FIGURE_BYTES = 240;
const NONE: readonly never[] = [];

/** The keys of a row, but for a window's `time`. */
export function columnsOf(options: Pick<GroupOptions, 'by' | 'of' | 'distinct' | 'percentiles'>): string[] {
  const figures = ['sum', 'min', 'max', 'mean', ...options.percentiles.map((percent) => `p${percent}`)];
  return [
    ...options.by,
    'count',
    ...options.of.flatMap((field) => figures.map((figure) => `${field}_${figure}`)),
    ...options.distinct.map((field) => `${field}_distinct`),
  ];
}

/** The groups of one window, or of the whole input. */
export class Groups implements Budget {
  readonly byKey = new Map<string, Group>();
  overflow: Group | undefined;
  groups = 0;
  bytes = 0;
}

/** Counts records into groups and sums up their numbers, within one limit for all the `Groups` that it fills. */
export class Grouper {
  private readonly gauges: Gauge[];
  private readonly used: Budget = { groups: 0, bytes: 0 };
  /** Of each column, what gives its JSON. */
  private readonly cells: ((group: Group) => string)[];
  private readonly names: string[];

  constructor(
    private readonly options: GroupOptions,
    private readonly report: Report,
    reserved: readonly string[] = [],
  ) {
    const { by, of, distinct, percentiles } = options;
    const figures: ((values: Distribution) => number)[] = [
      ({ sum }) => sum,
      ({ min }) => min,
      ({ max }) => max,
      ({ sum, count }) => sum / count,
      ...percentiles.map((percent) => (values: Distribution) => values.percentile(percent)),
    ];
    this.gauges = of.map((field) => new Gauge(field, report));
    this.cells = [
      ...by.map((_, at) => (group: Group) => (by.length === 1 ? group.key : group.key.split('\n')[at]!)),
      (group) => String(group.count),
      ...of.flatMap((_, at) =>
        figures.map((figure) => (group: Group) => {
          const values = group.distributions[at]!;
          return values.count === 0 ? 'null' : rounded(figure(values));
        }),
      ),
      ...distinct.map((field, at) => (group: Group) => {
        const { exact, count } = group.distincts[at]!;
        if (!exact)
          report.warnOnce(
            `${field}_distinct is an estimate, within about 1%, where it is over ${plural(EXACT_DISTINCT, 'value')}`,
          );
        return String(count);
      }),
    ];
    const columns = columnsOf(options);
    const taken = [...reserved, ...columns.slice(by.length)];
    this.names = columns.map((name, at) => JSON.stringify(at < by.length && taken.includes(name) ? `_${name}` : name));
  }

  add(groups: Groups, fields: Fields): void {
    const { by, distinct } = this.options;
    const { gauges } = this;
    const before = groups.bytes;
    let key = by.length > 0 ? (fields.json(by[0]!) ?? 'null') : '';
    for (let at = 1; at < by.length; at++) key += `\n${fields.json(by[at]!) ?? 'null'}`;
    const group = groups.byKey.get(key) ?? this.admit(groups, key);
    group.count++;
    for (let at = 0; at < gauges.length; at++) {
      const number = gauges[at]!.read(fields.text(gauges[at]!.field));
      if (!Number.isNaN(number)) group.distributions[at]!.add(number);
    }
    for (let at = 0; at < distinct.length; at++) {
      const text = fields.text(distinct[at]!);
      if (text !== undefined) group.distincts[at]!.add(text);
    }
    this.used.bytes += groups.bytes - before;
  }

  /** Refuses to go on once the groups already there have outgrown the limit. */
  checkMemory(): void {
    const { maxMemory } = this.options;
    if (this.used.bytes > maxMemory)
      throw new Trouble(
        `the groups need over ${formatSize(maxMemory)}. Group by less, narrow the input, or raise --max-memory.`,
      );
  }

  release(groups: Groups): void {
    this.used.groups -= groups.groups;
    this.used.bytes -= groups.bytes;
  }

  /** The rows in order, as JSON. `lead` is put before their first key. */
  rows(groups: Groups, lead = '', most = Number.POSITIVE_INFINITY): string[] {
    const { by, sort, top = Number.POSITIVE_INFINITY } = this.options;
    const all = [...groups.byKey.values(), ...(groups.overflow ? [groups.overflow] : [])];
    if (all.length === 0 && by.length === 0) all.push(this.newGroup(new Groups(), ''));
    const column = columnsOf(this.options).lastIndexOf(sort);
    const direction = column < by.length ? 1 : -1;
    return all
      .map((group) => ({ group, rank: rankOf(this.cells[column]!(group)) }))
      .sort((a, b) => compare(a.rank, b.rank, direction) || (a.group.key < b.group.key ? -1 : 1))
      .slice(0, Math.min(top, most))
      .map(({ group }) => `{${lead}${this.cells.map((cell, at) => `${this.names[at]}:${cell(group)}`).join()}}`);
  }

  finish(): void {
    for (const gauge of this.gauges) gauge.finish();
  }

  private admit(groups: Groups, written: string): Group {
    const { maxGroups, maxMemory, by } = this.options;
    const key = written.includes('\\') ? written.split('\n').map(respelled).join('\n') : written;
    let group = groups.byKey.get(key);
    if (group) return group;
    const tooMany = this.used.groups >= maxGroups;
    if (by.length === 0 || !(tooMany || this.used.bytes > maxMemory / 2)) {
      group = this.newGroup(groups, detached(key));
      groups.byKey.set(group.key, group);
      groups.groups++;
      this.used.groups++;
      return group;
    }
    if (!groups.overflow) {
      const [what, flag] = tooMany
        ? [`more than ${plural(maxGroups, 'group')}`, '--max-groups']
        : [`the groups fill half of ${formatSize(maxMemory)}`, '--max-memory'];
      this.report.alert(`${what}; the later ones are counted together as "(other)". See ${flag}.`);
      groups.overflow = this.newGroup(groups, by.map(() => '"(other)"').join('\n'));
    }
    return groups.overflow;
  }

  private newGroup(groups: Groups, key: string): Group {
    const { of, distinct } = this.options;
    groups.bytes +=
      (groups.groups === 0 ? 4 : 1) * GROUP_BYTES + 2 * key.length + (of.length + distinct.length) * FIGURE_BYTES;
    return {
      key,
      count: 0,
      distributions: of.length > 0 ? of.map(() => new Distribution(groups)) : NONE,
      distincts: distinct.length > 0 ? distinct.map(() => new Distinct(groups)) : NONE,
    };
  }
}

/** One text has many spellings in JSON, such as `"\u00e9"` and `"\/"`, and must have one group. */
const respelled = (json: string) => (json.startsWith('"') ? JSON.stringify(JSON.parse(json)) : json);

const rounded = (figure: number) => JSON.stringify(Number.isInteger(figure) ? figure : Number(figure.toPrecision(15)));

type Rank = number | string | null;

function rankOf(json: string): Rank {
  if (json === 'null') return null;
  const text = json.startsWith('"') ? json.slice(1, -1) : json;
  return toNumber(text) ?? text;
}

/** Numbers by size and before text; null last whatever the direction. */
function compare(a: Rank, b: Rank, direction: number): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  if (typeof a !== typeof b) return (typeof a === 'number' ? -1 : 1) * direction;
  return (a < b ? -1 : 1) * direction;
}
