/** Levels from least to most severe. Each row is of one severity. */
const RANKS = [
  ['TRACE', 'FINEST', 'FINER', 'VERBOSE'],
  ['DEBUG', 'FINE', 'CONFIG'],
  ['INFO', 'LOG'],
  ['NOTICE'],
  ['WARN'],
  ['ERROR', 'SEVERE'],
  ['CRITICAL', 'CRIT'],
  ['FATAL', 'ALERT', 'EMERG', 'EMERGENCY', 'PANIC'],
];
const SEVERITIES = new Map(RANKS.flatMap((names, rank) => names.map((name) => [name, rank] as const)));

/** Other spellings of a level. The numbers are those of pino and bunyan. */
const SPELLINGS = new Map(
  Object.entries({
    WARNING: 'WARN',
    ERR: 'ERROR',
    INFORMATION: 'INFO',
    INFORMATIONAL: 'INFO',
    10: 'TRACE',
    20: 'DEBUG',
    30: 'INFO',
    40: 'WARN',
    50: 'ERROR',
    60: 'FATAL',
  }),
);

/** A level as records carry it: upper case, and `WARNING` as `WARN`. */
export function normalLevel(text: string): string {
  if (SEVERITIES.has(text)) return text;
  const upper = text.toUpperCase();
  return SPELLINGS.get(upper) ?? upper;
}

/** Larger for a more severe level; undefined if the text is not a level. */
export function severity(text: string): number | undefined {
  return SEVERITIES.get(text) ?? SEVERITIES.get(normalLevel(text));
}
