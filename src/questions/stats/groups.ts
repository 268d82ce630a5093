import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { detached, plural } from '../../base/text.ts';
import { formatSize } from '../../base/units.ts';
import type { Zone } from '../../base/zone.ts';
import type { Event } from '../../reading/event.ts';
import { compareRanks, rankOf, sameness } from '../../reading/value/group.ts';
import { Gauge } from '../../reading/value/sum.ts';
import { Batch } from '../../records/batch.ts';
import { textOf } from '../../records/fields.ts';
import type { Budget } from './budget.ts';
import { Distinct, EXACT_DISTINCT } from './distinct.ts';
import { Distribution } from './distribution.ts';
import type { Extract } from './extract.ts';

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
  zone?: Zone;
  /** Adds `matching` and `rate`: how many records of a group pass this test, and what share of it that is. */
  rate?: ((event: Event) => boolean) | undefined;
  /** Adds each figure of an earlier period, and the `change` in the count. */
  compared?: boolean | undefined;
  /** Gives the JSON under which a value of a `by` field is counted, in place of its own. */
  regroup?: ((json: string) => string) | undefined;
}

interface Group {
  /** The JSON of each `by` field, a line each. Of several spellings it is the shortest. */
  key: string;
  count: number;
  matching: number;
  /** The same group in the earlier period. */
  before: Group | undefined;
  distributions: readonly Distribution[];
  distincts: readonly Distinct[];
}

/** These allow for the group's row in the answer. */
const GROUP_BYTES = 220;
const FIGURE_BYTES = 360;
const ROWS_AT_ONCE = 500;
const NONE: readonly never[] = [];

/** The keys of a row, but for a window's `time`. */
export function columnsOf(options: Figures): string[] {
  const ofEach = ['sum', 'min', 'max', 'mean', ...options.percentiles.map((percent) => `p${percent}`)];
  const figures = [
    'count',
    ...(options.rate ? ['matching', 'rate'] : []),
    ...options.of.flatMap((field) => ofEach.map((figure) => `${field}_${figure}`)),
    ...options.distinct.map((field) => `${field}_distinct`),
  ];
  if (!options.compared) return [...options.by, ...figures];
  return [...options.by, ...figures.flatMap((name) => [name, `${name}_before`]).toSpliced(2, 0, 'change')];
}

type Figures = Pick<GroupOptions, 'by' | 'of' | 'distinct' | 'percentiles' | 'compared'> & { rate?: unknown };

const share = (part: number, whole: number) => (whole === 0 ? 'null' : String(Number((part / whole).toPrecision(6))));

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
    this.gauges = of.map((field) => new Gauge(field, report, options.zone));
    const cells: ((group: Group) => string)[] = [
      (group) => String(group.count),
      ...(options.rate
        ? [(group: Group) => String(group.matching), (group: Group) => share(group.matching, group.count)]
        : []),
      ...of.flatMap((_, at) =>
        figures.map((figure, kind) => (group: Group) => {
          const values = group.distributions[at]!;
          return values.count === 0 ? 'null' : this.gauges[at]!.json(figure(values), kind === 0);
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
    const empty = this.newGroup(new Groups(), '');
    const withEarlier = cells
      .flatMap((cell) => [cell, ({ before = empty }: Group) => cell(before)])
      .toSpliced(2, 0, ({ count, before = empty }) => share(count - before.count, before.count));
    this.cells = [
      ...by.map((_, at) => (group: Group) => (by.length === 1 ? group.key : group.key.split('\n')[at]!)),
      ...(options.compared ? withEarlier : cells),
    ];
    const columns = columnsOf(options);
    const taken = [...reserved, ...columns.slice(by.length)];
    this.names = columns.map((name, at) => JSON.stringify(at < by.length && taken.includes(name) ? `_${name}` : name));
  }

  add(groups: Groups, fields: Event, earlier = false): void {
    const { by, distinct, rate, regroup } = this.options;
    const { gauges } = this;
    const before = groups.bytes;
    let written = '';
    let key = '';
    for (let at = 0; at < by.length; at++) {
      const own = fields.json(by[at]!) ?? 'null';
      const json = regroup ? regroup(own) : own;
      const same = sameness(json);
      const alike = same === json && key === written;
      written = at === 0 ? json : `${written}\n${json}`;
      key = alike ? written : at === 0 ? same : `${key}\n${same}`;
    }
    let group = this.groupOf(groups, key, written);
    if (earlier) group = group.before ??= this.newGroup(groups, '');
    group.count++;
    if (rate?.(fields)) group.matching++;
    for (let at = 0; at < gauges.length; at++) {
      const number = gauges[at]!.read(fields.text(gauges[at]!.field));
      if (!Number.isNaN(number)) group.distributions[at]!.add(number);
    }
    for (let at = 0; at < distinct.length; at++) {
      const json = fields.json(distinct[at]!) ?? 'null';
      if (json !== 'null') group.distincts[at]!.add(sameness(json));
    }
    this.used.bytes += groups.bytes - before;
  }

  /** As `add` for each event of an extract. */
  addAll(groups: Groups, { keys, groups: numbers, amounts, texts, distincts }: Extract): void {
    const { gauges } = this;
    const known = new Array<Group | undefined>(keys.length).fill(undefined);
    let [amount, text, distinct] = [0, 0, 0];
    for (let event = 0; event < numbers.length; event++) {
      const before = groups.bytes;
      const number = numbers[event]!;
      known[number] ??= this.groupOf(groups, keys[number]!.split('\n').map(sameness).join('\n'), keys[number]!);
      const group = known[number]!;
      group.count++;
      for (let at = 0; at < gauges.length; at++) {
        const short = amounts[amount++]!;
        const value = Number.isNaN(short) ? gauges[at]!.read(texts[text++]) : gauges[at]!.readDecimal(short);
        if (!Number.isNaN(value)) group.distributions[at]!.add(value);
      }
      for (let at = 0; at < group.distincts.length; at++) {
        const json = distincts[distinct++]!;
        if (json !== 'null') group.distincts[at]!.add(sameness(json));
      }
      this.used.bytes += groups.bytes - before;
    }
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
    return this.ordered(groups, most).map((group) => this.rowOf(group, lead));
  }

  /** All the rows, made a few at a time so that their texts are never all in memory beside their bytes. */
  batch(groups: Groups, lead = ''): Batch {
    const ordered = this.ordered(groups, Number.POSITIVE_INFINITY);
    const parts: Batch[] = [];
    for (let from = 0; from < ordered.length; from += ROWS_AT_ONCE)
      parts.push(Batch.of(ordered.slice(from, from + ROWS_AT_ONCE).map((group) => this.rowOf(group, lead))));
    return Batch.concat(parts);
  }

  finish(): void {
    for (const gauge of this.gauges) gauge.finish();
  }

  private rowOf(group: Group, lead: string): string {
    return `{${lead}${this.cells.map((cell, at) => `${this.names[at]}:${cell(group)}`).join()}}`;
  }

  private ordered(groups: Groups, most: number): Group[] {
    const { by, sort, top = Number.POSITIVE_INFINITY } = this.options;
    const all = [...groups.byKey.values(), ...(groups.overflow ? [groups.overflow] : [])];
    if (all.length === 0 && by.length === 0) all.push(this.newGroup(new Groups(), ''));
    const column = columnsOf(this.options).lastIndexOf(sort);
    const direction = column < by.length ? 1 : -1;
    return all
      .map((group) => ({ group, rank: rankOf(sort, textOf(this.cells[column]!(group))) }))
      .sort((a, b) => compareRanks(a.rank, b.rank, direction) || (a.group.key < b.group.key ? -1 : 1))
      .slice(0, Math.min(top, most))
      .map(({ group }) => group);
  }

  private groupOf(groups: Groups, key: string, written: string): Group {
    const group = groups.byKey.get(key) ?? this.admit(groups, key, written);
    if (written.length < group.key.length && group !== groups.overflow) group.key = detached(written);
    return group;
  }

  private admit(groups: Groups, key: string, written: string): Group {
    const { maxGroups, maxMemory, by } = this.options;
    const tooMany = this.used.groups >= maxGroups;
    if (by.length === 0 || !(tooMany || this.used.bytes > maxMemory / 2)) {
      const group = this.newGroup(groups, detached(written.includes('\\') ? key : written));
      groups.byKey.set(key === group.key ? group.key : detached(key), group);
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
      matching: 0,
      before: undefined,
      distributions: of.length > 0 ? of.map(() => new Distribution(groups)) : NONE,
      distincts: distinct.length > 0 ? distinct.map(() => new Distinct(groups)) : NONE,
    };
  }
}
