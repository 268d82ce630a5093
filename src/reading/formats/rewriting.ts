// What reading does to values, for code that searches the bytes of a log before it is read.

const WORKED_OUT = /^(?:@(?!text$).*|_.*|time|level|file|route|duration_ms)$/;

/** Whether a field's value need not stand in the record as it is compared. */
export function isRewritten(field: string): boolean {
  return WORKED_OUT.test(field);
}

/** The texts that stand for a level in some format, beyond the spellings of `LEVELS`. Each is in its exact case. */
export function levelTexts(): { text: string; severity: number }[] {
  return [];
}
