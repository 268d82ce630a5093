import { harmless } from '../../base/text.ts';
import { colours } from './colours.ts';

export type Row = readonly (string | undefined)[];

export interface TableOptions {
  /** The terminal's width. Text is cut to fit it. */
  width?: number | undefined;
  /** The column whose numbers get bars, if there is room. */
  bar?: string | undefined;
  /** Columns to leave out if the table is too wide, in this order. */
  spare?: readonly string[] | undefined;
  /** Columns named `F_x` for one of these are headed `x`, under one `F`. */
  families?: readonly string[] | undefined;
}

export type DrawTable = (columns: readonly string[], rows: readonly Row[], options?: TableOptions) => string;

interface Column {
  name: string;
  family: string;
  /** The heading, then the rows. */
  cells: string[];
  width: number;
  numeric: boolean;
}

const GAP = 2;
const BAR = { least: 8, most: 40 };
/** Text is cut down to the first width to make room for bars and figures, and to the second only if it must be. */
const TEXT = { readable: 24, least: 4 };
/** No terminal shows more of one cell. */
const LONGEST_SHOWN = 1000;
const EIGHTHS = ' ▏▎▍▌▋▊▉';
const PLAIN = /^[ -~]*$/;
const NUMERIC = /^(?:-|⋮|new|×?-?\d[\d.e+-]* ?[a-zA-Zµ%]{0,3})?$/;

/** Draws aligned columns: numbers and sizes to the right, fractions rounded, wide characters allowed for. */
export async function tableDrawer(): Promise<DrawTable> {
  const [chalk, { default: stringWidth }] = await Promise.all([colours(), import('string-width')]);
  const widthOf = (text: string) => (PLAIN.test(text) ? text.length : stringWidth(text));
  const graphemes = new Intl.Segmenter();

  const cut = (text: string, width: number) => {
    if (widthOf(text) <= width) return text;
    if (PLAIN.test(text)) return `${text.slice(0, width - 1)}…`;
    let [kept, room] = ['', width - 1];
    for (const { segment } of graphemes.segment(text)) {
      room -= widthOf(segment);
      if (room < 0) break;
      kept += segment;
    }
    return `${kept}…`;
  };
  const padded = (cell: string, { width, numeric }: Pick<Column, 'width' | 'numeric'>) => {
    const text = cut(cell, width);
    const gap = ' '.repeat(Math.max(0, width - widthOf(text)));
    return numeric ? gap + text : text + gap;
  };
  const familyLine = (columns: Column[]) => {
    const spans: { family: string; width: number }[] = [];
    for (const { family, width } of columns) {
      if (spans.at(-1)?.family === family) spans.at(-1)!.width += GAP + width;
      else spans.push({ family, width });
    }
    const ruled = (family: string, width: number) =>
      `${family} ${'─'.repeat(Math.max(0, width - widthOf(family) - 1))}`.trim();
    return spans.map(({ family, width }) => padded(family && ruled(shown(family), width), { width, numeric: false }));
  };

  return (names, rows, { width, bar, spare = [], families = [] } = {}) => {
    const all = names.map((name, at): Column => {
      const family =
        families.findLast((each) => name.startsWith(`${each}_`) && !name.includes('_', each.length + 1)) ?? '';
      const values = rows.map((row) => shown(width ? row[at]?.slice(0, LONGEST_SHOWN) : row[at]));
      const cells = [shown(name.slice(family ? family.length + 1 : 0)), ...values];
      const widest = cells.reduce((most, cell) => Math.max(most, widthOf(cell)), 1);
      return { name, family, cells, width: widest, numeric: values.every((cell) => NUMERIC.test(cell)) };
    });
    const barAt = names.lastIndexOf(bar ?? '');
    const { columns, room } = width ? fit(all, width, spare, barAt >= 0) : { columns: all, room: 0 };
    const sizes = rows.map((row) => Math.max(0, Number(row[barAt]) || 0));
    const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
    const barWidth = largest > 0 && room - GAP >= BAR.least ? Math.min(BAR.most, room - GAP) : 0;

    const joined = (cells: string[]) => cut(cells.join(' '.repeat(GAP)).trimEnd(), width ?? Number.POSITIVE_INFINITY);
    const line = (at: number) => columns.map((column) => padded(column.cells[at]!, column));
    const head = [...(columns.some(({ family }) => family) ? [familyLine(columns)] : []), line(0)];
    const body = sizes.map((size, at) =>
      barWidth > 0 && size > 0
        ? [...line(at + 1), chalk.cyan(barOf((size / largest) * barWidth))].join(' '.repeat(GAP))
        : joined(line(at + 1)),
    );
    const left = all.filter((column) => !columns.includes(column)).map(({ cells }) => cells[0]);
    const foot =
      left.length > 0 ? [chalk.dim(joined([`no room for ${[...new Set(left)].join(', ')}; see --output json`]))] : [];
    return `${[...head.map((cells) => chalk.bold(joined(cells))), ...body, ...foot].join('\n')}\n`;
  };
}

function shown(cell = '-'): string {
  if (!/^-?\d+\.\d{3,}$/.test(cell)) return harmless(cell).replace(/[\n\t]/g, ' ');
  const number = Number(cell);
  return String(Number(Math.abs(number) < 10 ? number.toPrecision(4) : number.toFixed(2)));
}

function barOf(length: number): string {
  const eighths = Math.max(1, Math.round(length * 8));
  return ('█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7]).trimEnd();
}

/** Narrows the text, then leaves out columns, until they fit. `room` is what is then left for bars. */
function fit(all: Column[], width: number, spare: readonly string[], bars: boolean) {
  let columns = all;
  const needs = (cap: number) =>
    columns.reduce((sum, { width, numeric }) => sum + GAP + (numeric ? width : Math.min(width, cap)), -GAP);
  const spareFor = (room: number, names: readonly string[]) => {
    columns = all;
    for (const name of names)
      if (needs(TEXT.readable) > room) columns = columns.filter((column) => column.name !== name);
    return needs(TEXT.readable) <= room;
  };
  // Bars are worth the first half of the spare columns.
  if (!bars || !spareFor(width - GAP - BAR.least, spare.slice(0, Math.ceil(spare.length / 2)))) spareFor(width, spare);
  while (needs(TEXT.least * 3) > width && columns.length > 2) columns = columns.slice(0, -1);
  const forBars = bars && needs(TEXT.readable) + GAP + BAR.least <= width ? GAP + BAR.least : 0;
  let cap = width;
  while (cap > TEXT.least && needs(cap) + forBars > width) cap--;
  for (const column of columns) if (!column.numeric) column.width = Math.min(column.width, cap);
  return { columns, room: width - needs(cap) };
}
