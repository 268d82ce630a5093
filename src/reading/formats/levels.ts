import { normalLevel } from '../levels.ts';
import { firstOf, type Layer, SPELLINGS } from './layer.ts';

/** Levels as they stand in a line of text, as a pattern. */
export const LEVEL_WORDS =
  'TRACE|DEBUG|INFO(?:RMATION)?|NOTICE|WARN(?:ING)?|ERR(?:OR)?|SEVERE|CRIT(?:ICAL)?|FATAL|ALERT|EMERG(?:ENCY)?|PANIC|FINE(?:R|ST)?|VERBOSE';

/** Serilog's and zerolog's three letters, and the one letter of glog and Android. */
const SHORT = new Map(
  Object.entries({
    TRACE: 'V VRB TRC',
    DEBUG: 'D DBG',
    INFO: 'I INF',
    WARN: 'W WRN',
    ERROR: 'E',
    FATAL: 'F FTL',
  }).flatMap(([level, spellings]) => spellings.split(' ').map((spelling) => [spelling, level] as const)),
);

const SYSLOG_LEVELS = ['EMERG', 'ALERT', 'CRIT', 'ERROR', 'WARN', 'NOTICE', 'INFO', 'DEBUG'];

/** The level in a syslog priority. */
export function syslogLevel(priority: string | undefined): string | undefined {
  return priority === undefined ? undefined : SYSLOG_LEVELS[Number(priority) % 8];
}

/** A layer's level under any usual name, as records carry it. */
export function levelIn(layer: Pick<Layer, 'text'>): string | undefined {
  const text = firstOf(layer, SPELLINGS.level)?.trim();
  return text === undefined ? undefined : (SHORT.get(text) ?? normalLevel(text));
}
