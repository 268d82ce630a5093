// The flags that say how to read a log. Every question takes them all.
import { resolve } from 'node:path';
import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { parseCount, within } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import { allOf, type Expression, parseFilter } from '../../language/filter/syntax.ts';
import { catalogue, forgetCatalogue } from '../../reading/formats/catalogue.ts';
import { addOwnFolders } from '../../reading/formats/files/format-folders.ts';
import { layoutFormat } from '../../reading/formats/layout.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';
import type { ZoneOfFile } from '../../reading/time/log-zones.ts';
import { parseLocale } from '../../reading/time/months.ts';
import { compileTimeFormat } from '../../reading/time/time-format.ts';
import { type Flag, nonEmpty, repeated, toggle, type Values, value } from '../declaration.ts';
import { KIND_FLAGS, zoneFlags } from './common.ts';

/** Formats hold for the whole process, so reading this flag is all that a command has to do with it. */
export const formatsFlags = {
  formats: {
    ...repeated('DIR', 'a folder of your own format files, as in $LOGKIT_FORMATS', nonEmpty),
    read(given) {
      if (given.length === 0) return;
      addOwnFolders(given.map(nonEmpty));
      forgetCatalogue();
      catalogue();
    },
  } satisfies Flag<void>,
};

/** How to find the fields and the time in a line. */
export const parseFlags = {
  ...formatsFlags,
  layout: value('PATTERN', 'the log4j pattern or nginx log_format that wrote the log', layoutFormat),
  separator: value('TEXT', 'what stands between key=value pairs', (text) => nonEmpty(text).replaceAll('\\t', '\t')),
  timeFormat: value('FORMAT', "how times are written, as '%d/%m/%Y %H:%M' or 'dd/MM/yyyy HH:mm'", compileTimeFormat),
  locale: value('LANGUAGE', 'the language of month names, if it is not found', parseLocale),
  year: value('YEAR', 'the year in which a log starts whose times name none', within(parseCount, '1970', '9999')),
  ...zoneFlags,
};

export const logZoneFlags = {
  logTz: repeated(
    '[GLOB=]ZONE',
    'the zone in which the files that match, or all, write times that name none',
    (text) => {
      const equals = text.lastIndexOf('=');
      const zone = text.slice(equals + 1);
      Zone.named(zone);
      return { glob: equals > 0 ? text.slice(0, equals) : undefined, zone };
    },
  ),
};

/** How to read an input, from its bytes to its events. */
export const readingFlags = {
  ...parseFlags,
  ...logZoneFlags,
  lines: toggle('take text line by line, without merging stack traces into their events'),
  raw: KIND_FLAGS.transform.raw,
};

/** For commands that find `--since` and `--until` in their files by bisection. */
export const seekFlags = {
  noSeek: toggle('read all of large files for --since and --until, for files that are not in order of time'),
};

/** A flag whose value is a filter. Given several times, all must hold. */
export function filterFlag(help: string): Flag<Expression | undefined> {
  return { ...repeated('EXPR', help, parseFilter), read: (given) => allOf(given.map(parseFilter)) };
}

export function parseOptions(flags: Values<typeof zoneFlags> & Partial<Values<typeof parseFlags>>): ParseOptions {
  const { tz: zone, layout: own, separator, timeFormat = own?.timeFormat, locale, year } = flags;
  return { zone, own, separator, timeFormat, locale, year };
}

/** What `questionInput` needs. */
export async function readingOptions(flags: Values<typeof readingFlags>, report: Report) {
  return { ...parseOptions(flags), zoneOf: await logZones(flags), raw: flags.raw, events: !flags.lines, report };
}

/** The first glob that matches a file gives its zone. A zone with no glob is for the rest. */
export async function logZones({ logTz }: Values<typeof logZoneFlags>): Promise<ZoneOfFile | undefined> {
  if (logTz.length === 0) return undefined;
  const others = new Set(logTz.flatMap(({ glob, zone }) => (glob ? [] : zone)));
  if (others.size > 1)
    throw new Trouble("--log-tz has two zones for all files. Name the files of one, as in 'tokyo/*=+09:00'.");
  const { globTest } = await import('../../input/finding/finder.ts');
  const rules = logTz.flatMap(({ glob, zone }) => (glob ? { matches: globTest([glob], process.cwd()), zone } : []));
  const [other] = others;
  return (file) =>
    (file === undefined ? undefined : rules.find(({ matches }) => matches(resolve(file)))?.zone) ?? other;
}
