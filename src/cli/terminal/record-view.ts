import { dirname, relative, resolve } from 'node:path';
import { isatty } from 'node:tty';
import type { ChalkInstance } from 'chalk';
import { forEachGuarded, mayBacktrack } from '../../base/regex.ts';
import { harmless } from '../../base/text.ts';
import type { View } from '../../delivery/contracts.ts';
import { ERASE_LINE } from '../../input/progress.ts';
import { looksLikeFirstLine } from '../../reading/events/detect.ts';
import { levelIn, SPELLINGS, spellingIn } from '../../reading/formats/layer.ts';
import { severity } from '../../reading/levels.ts';
import { LogRecord } from '../../records/record.ts';
import { colours } from './colours.ts';

const LEVEL_IN_TEXT = /\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL)\b/;

export interface RecordViewOptions {
  /** Global patterns for text to pick out. */
  highlights?: readonly RegExp[];
  /** If these files are interleaved, each line names its own, in place of a heading. */
  files?: readonly string[];
  /** Shows the time even before a message that opens with one of its own. */
  timed?: boolean;
}

/** Whether `--output` asks for text. */
export const showsText = (output: string, terminal: boolean): boolean =>
  output === 'text' || (output === 'auto' && terminal);

const oneLine = (text: string) => harmless(text).replaceAll('\n', '\\n');

/** Records for people: time, level and message, then the other fields. A heading names each change of file. */
export async function recordView({ highlights = [], files = [], timed }: RecordViewOptions = {}): Promise<View> {
  const chalk = await colours();
  const labels = await labelsFor(files, chalk);
  const erase = isatty(1) && process.env.TERM !== 'dumb' ? ERASE_LINE : '';
  let shownFile: string | undefined;

  const paintLevel = (level: string) => {
    const reaches = (name: string) => (severity(level) ?? 0) >= severity(name)!;
    return (
      reaches('ERROR') ? chalk.red.bold : reaches('WARN') ? chalk.yellow : reaches('INFO') ? chalk.green : chalk.dim
    )(level);
  };

  const show = (record: LogRecord, patterns: readonly RegExp[]) => {
    const paint = (text: string, plain: (text: string) => string = String) =>
      split(text, patterns)
        .map((part, at) => (at % 2 === 1 ? chalk.inverse(harmless(part)) : plain(harmless(part))))
        .join('');
    const [timeKey, levelKey, messageKey] = Object.values(SPELLINGS).map((names) => spellingIn(record, names));
    const [time, message] = [timeKey, messageKey].map((key) => (key && record.text(key)) ?? '') as [string, string];
    const level = oneLine(levelIn(record) ?? '');
    const [first = '', ...more] = message.split('\n');
    const others = record.fieldSlots().flatMap((slot) => {
      const key = record.keyAt(slot);
      if ([timeKey, levelKey, messageKey, '@id', 'file'].includes(key)) return [];
      const json = record.jsonAt(slot);
      return `${chalk.cyan(oneLine(key))}${chalk.dim('=')}${paint(/^"[^\s"\\]+"$/.test(json) ? json.slice(1, -1) : json)}`;
    });
    // A message that still has its own time and level is shown as it was logged.
    const whole =
      level === '' ? looksLikeFirstLine(first) : looksLikeFirstLine(first) && LEVEL_IN_TEXT.test(first.slice(0, 80));
    const lead =
      whole && !timed
        ? []
        : [time && chalk.dim(oneLine(time)), level && paintLevel(level) + ' '.repeat(Math.max(0, 5 - level.length))];
    const line = [...lead, paint(first, (text) => text.replace(LEVEL_IN_TEXT, paintLevel)), ...others]
      .filter(Boolean)
      .join(' ');
    return `${[line, ...more.map((each) => paint(each))].join('\n')}\n`;
  };

  const heading = (file: string | undefined) => {
    if (labels.size > 0) return labels.get(file ?? '') ?? '';
    if (file === undefined || file === shownFile) return '';
    shownFile = file;
    return `${chalk.magenta(`==> ${oneLine(file)} <==`)}\n`;
  };

  return {
    show(batch) {
      const shown: string[] = [];
      const showWith = (patterns: readonly RegExp[]) => (number: number) => {
        shown[number] = show(new LogRecord(batch, number), patterns);
      };
      if (highlights.some(mayBacktrack)) forEachGuarded(batch.count, showWith(highlights), showWith([]));
      else for (let number = 0; number < batch.count; number++) showWith(highlights)(number);
      const text = shown.map((each, number) => heading(new LogRecord(batch, number).text('file')) + each).join('');
      return text && erase + text;
    },
  };
}

/** The text in pieces, of which every second one is a match. */
function split(text: string, patterns: readonly RegExp[]): string[] {
  const matches = patterns.flatMap((pattern) => [...text.matchAll(pattern)]).sort((a, b) => a.index - b.index);
  const parts = [];
  let at = 0;
  for (const { index, 0: match } of matches) {
    const [start, end] = [Math.max(at, index), index + match.length];
    if (end <= start) continue;
    parts.push(text.slice(at, start), text.slice(start, end));
    at = end;
  }
  return [...parts, text.slice(at)];
}

/** For each file, the part of its path that tells it from the others, coloured and padded to one width. */
async function labelsFor(files: readonly string[], chalk: ChalkInstance): Promise<Map<string, string>> {
  if (files.length < 2) return new Map();
  const { default: width } = await import('string-width');
  const paths = files.map((file) => resolve(file));
  let common = dirname(paths[0]!);
  while (paths.some((path) => relative(common, path).startsWith('../'))) common = dirname(common);
  const names = paths.map((path) => oneLine(relative(common, path)));
  const widest = Math.max(...names.map((name) => width(name)));
  const paints = [chalk.magenta, chalk.blue, chalk.cyan, chalk.green, chalk.yellow];
  return new Map(
    names.map((name, at) => [paths[at]!, paints[at % paints.length]!(name) + ' '.repeat(widest - width(name) + 1)]),
  );
}
