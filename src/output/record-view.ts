import { severity } from '../base/level.ts';
import { harmless } from '../base/text.ts';
import { LogRecord } from '../pipe/record.ts';
import type { View } from '../pipe/stdio.ts';
import { colours } from './colours.ts';

const LEADING = ['time', 'level', 'message'];
const LEVEL_IN_TEXT = /\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL)\b/;

/** Records for people: time, level and message, then the other fields. A heading names each change of file. */
export async function recordView(): Promise<View> {
  const chalk = await colours();
  const paintLevel = (level: string) => {
    const rank = severity(level) ?? 0;
    const paint =
      rank >= severity('ERROR')!
        ? chalk.red.bold
        : rank >= severity('WARN')!
          ? chalk.yellow
          : rank >= severity('INFO')!
            ? chalk.green
            : chalk.dim;
    return paint(level);
  };
  let shownFile: string | undefined;

  const show = (record: LogRecord) => {
    const [time, level, message] = LEADING.map((name) => harmless(record.text(name) ?? ''));
    const [first = '', ...more] = message!.split('\n');
    const others = record.fieldSlots().flatMap((slot) => {
      const key = record.keyAt(slot);
      if (LEADING.includes(key) || key === '@id' || key === 'file') return [];
      const json = record.jsonAt(slot);
      return `${chalk.cyan(harmless(key).replaceAll('\n', '\\n'))}${chalk.dim('=')}${harmless(/^"[^\s"\\]+"$/.test(json) ? json.slice(1, -1) : json)}`;
    });
    // A message that still has its own time and level is shown as it was logged.
    const whole = level !== '' && LEVEL_IN_TEXT.test(first.slice(0, 80));
    const lead = whole
      ? []
      : [time && chalk.dim(time), level && paintLevel(level) + ' '.repeat(Math.max(0, 5 - level.length))];
    const line = [...lead, first.replace(LEVEL_IN_TEXT, paintLevel), ...others].filter(Boolean).join(' ');
    const file = record.text('file');
    const heading =
      file !== undefined && file !== shownFile
        ? `${chalk.magenta(`==> ${harmless(file).replaceAll('\n', '\\n')} <==`)}\n`
        : '';
    shownFile = file ?? shownFile;
    return `${heading}${[line, ...more].join('\n')}\n`;
  };

  return {
    show(batch) {
      let text = '';
      for (const record = new LogRecord(batch); record.next(); ) text += show(record);
      return text;
    },
  };
}
