// How each summary's rows are laid out for a terminal.

import { DURATION_UNITS, type Period } from '../../base/units.ts';
import type { Zone } from '../../base/zone.ts';
import { lengthOf, nextPeriod } from '../../questions/stats/windows/windows.ts';
import { parseInstant } from '../../reading/time/instants.ts';
import type { Grid } from './rows.ts';
import type { Row } from './table.ts';

/** More empty windows than this in a row are drawn as one gap. */
const MAX_EMPTY = 5;

/** A time on the zone's clock, as exactly as `step` needs. */
function clockTime(time: number, zone: Zone, step = DURATION_UNITS.s): string {
  const { s, m, d } = DURATION_UNITS;
  const length = step % d === 0 ? 10 : step % m === 0 ? 16 : step % s === 0 ? 19 : 23;
  return new Date(zone.toWall(time)).toISOString().slice(0, length).replace('T', ' ');
}

/** A histogram over time: each window is named once, and the empty ones are shown. */
export function overTime(period: Period, zone: Zone): (grid: Grid) => Grid {
  return ({ columns, rows }) => {
    const blank = (label: string, count: string) =>
      columns.map((name, at) => (at === 0 ? label : name === 'count' ? count : ''));
    const label = (time: number) => clockTime(time, zone, lengthOf(period));
    let previous: number | undefined;
    const arranged = rows.flatMap(([text, ...cells]): Row[] => {
      const time = Date.parse(text!);
      if (time === previous) return [['', ...cells]];
      const empty: Row[] = [];
      let next = previous === undefined ? time : nextPeriod(previous, period, zone);
      for (; next < time && empty.length < MAX_EMPTY; next = nextPeriod(next, period, zone))
        empty.push(blank(label(next), '0'));
      previous = time;
      return [...(next < time ? [blank('⋮', '')] : empty), [label(time), ...cells]];
    });
    return { columns, rows: arranged };
  };
}

/** Only these columns, in this order, with times on the zone's clock. */
export function picked({ columns, rows }: Grid, names: readonly string[], zone: Zone): Grid {
  const kept = [...new Set(names)].filter((name) => columns.includes(name));
  const cell = (row: Row, name: string) => {
    const text = row[columns.indexOf(name)];
    const time = text && ['time', 'first', 'last'].includes(name) ? parseInstant(text, zone) : undefined;
    return time === undefined ? text : clockTime(time, zone);
  };
  return { columns: kept, rows: rows.map((row) => kept.map((name) => cell(row, name))) };
}

/** Whole records, led by the field that ranks them. A record that is only a line of text is shown as that. */
export function rankedBy(field: string, zone: Zone): (grid: Grid) => Grid {
  return (grid) => {
    const others = grid.columns.filter((name) => name !== 'file' && name !== 'message' && !name.startsWith('@'));
    return picked(grid, [field, 'time', ...others, 'message'], zone);
  };
}

function percent(share: string | undefined): string {
  const number = 100 * Number(share);
  return `${number > 0 && number < 0.1 ? Number(number.toPrecision(1)) : Number(number.toFixed(1))}%`;
}

/** The rows of `explain`: each finding as one would say it, and its shares as percentages. */
export function asFindings({ rows }: Grid): Grid {
  return {
    columns: ['finding', 'matching', 'others', 'count'],
    rows: rows.map(([field, value, share, baseline, count, filter]) => [
      filter?.startsWith(`${field}~`) ? `${field}: ${value}` : filter,
      percent(share),
      percent(baseline),
      count,
    ]),
  };
}
