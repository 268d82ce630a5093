// Flags that say how to read a log that is not recognised, for the commands that parse.
import { parseCount, within } from '../../base/units.ts';
import { layoutFormat } from '../../reading/formats/layout.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import { parseLocale } from '../../reading/time/months.ts';
import { compileTimeFormat } from '../../reading/time/time-format.ts';
import { nonEmpty, toggle, type Values, value } from '../declaration.ts';
import type { zoneFlags } from './common.ts';

export const timeFlags = {
  timeFormat: value('FORMAT', "how times are written, as '%d/%m/%Y %H:%M' or 'dd/MM/yyyy HH:mm'", compileTimeFormat),
  locale: value('LANGUAGE', 'the language of month names, if it is not found', parseLocale),
  year: value('YEAR', 'the year in which a log starts whose times name none', within(parseCount, '1970', '9999')),
};

export const parseFlags = {
  layout: value('PATTERN', 'the log4j pattern or nginx log_format that wrote the log', layoutFormat),
  separator: value('TEXT', 'what stands between key=value pairs', (text) => nonEmpty(text).replaceAll('\\t', '\t')),
  ...timeFlags,
};

/** For commands that find `--since` and `--until` in their files by bisection. */
export const seekFlags = {
  noSeek: toggle('read all of each file for --since and --until, for files that are not in order of time'),
};

export function parseOptions(flags: Values<typeof zoneFlags> & Partial<Values<typeof parseFlags>>): ParseOptions {
  const { tz: zone, layout: own, separator, timeFormat = own?.timeFormat, locale, year } = flags;
  return { zone, own, separator, timeFormat, locale, year };
}
