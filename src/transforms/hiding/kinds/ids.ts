// Ids that now and then have a run of digits like a card's or a telephone's, and must be left alone.

const DASHED_ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32}-[\da-f]{16}-0[\da-f]/gi;
const LONGEST_DASHED = 55;
const HEX = /[\da-f]/i;
/** A run of hex digits is followed no further than this. */
const REACH = 32;

/** Names whose values are random hex, which is now and then all digits. */
export const ID_NAME = /(?:(?:trace|span)(?:[_.-]?id)?|(?:parent|request|req|correlation)[_.-]?id)$/i;

function inDashedId(text: string, start: number, end: number): boolean {
  const from = Math.max(0, start - LONGEST_DASHED);
  for (const { 0: id, index } of text.slice(from, end + LONGEST_DASHED).matchAll(DASHED_ID))
    if (from + index < end && from + index + id.length > start) return true;
  return false;
}

/** Whether the hex digits around a place have a letter, and are as many as an id has. */
function inHexId(text: string, at: number): boolean {
  let [start, end] = [at, at];
  while (at - start < REACH && HEX.test(text[start - 1] ?? '')) start--;
  while (end - at < REACH && HEX.test(text[end] ?? '')) end++;
  const run = text.slice(start, end);
  if (/(?<![a-z\d])0x$/i.test(text.slice(Math.max(0, start - 3), start))) return true;
  if (/[a-f]/.test(run) === /[A-F]/.test(run)) return false;
  const isWord = !/[a-z]/i.test((text[start - 1] ?? '') + (text[end] ?? ''));
  return run.length >= 24 || (isWord && run.length >= 8 && run.length % 4 === 0);
}

/** Whether some digits are part of a UUID, a hex id or a trace's header. */
export function isInId(text: string, start: number, end: number): boolean {
  return inHexId(text, start) || inHexId(text, end - 1) || inDashedId(text, start, end);
}
