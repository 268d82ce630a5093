import type { TimeReader } from '../time/time-reader.ts';
import { ListedLayer } from './layer.ts';
import { LEVEL_WORDS } from './levels.ts';

const REACH = 160;
const SHORT_LEVELS = 'VRB|TRC|DBG|INF|WRN|FTL';
/** A level in capitals counts anywhere near the start. In small letters it needs brackets or bars around it. */
const IN_CAPITALS = new RegExp(String.raw`(?<![\w/=-])(?:${LEVEL_WORDS}|${SHORT_LEVELS})(?![\w=-]|\.\w)`);
const MARKED = new RegExp(String.raw`(?<=[[<|\t] ?)(?:${LEVEL_WORDS})(?= {0,4}[\]>|\t])`, 'i');
/** Right after the time, any case will do. At the start of a line with no time, a colon must follow. */
const AFTER_TIME = new RegExp(String.raw`[\]\s,;:|-]{1,8}(${LEVEL_WORDS})(?=[\s:,;|]|$)`, 'iy');
const OPENING = new RegExp(`^(?:${LEVEL_WORDS})(?=: )`, 'i');
const FILLER = /^[\s[\]<>(),;:|-]*$/;
const GAP = /[\]>)]?[\s,;:|]*(?:- )?/y;

/** Finds the time and the level in a line of no known format. Those that open the line are left out of its message. */
export function readGeneral(text: string, times: TimeReader): ListedLayer | undefined {
  const newline = text.indexOf('\n');
  const line = newline < 0 ? text : text.slice(0, newline);
  const time = times.find(line);
  const level = findLevel(line.slice(0, REACH), time?.end);
  if (!time && !level) return undefined;

  const layer = new ListedLayer('general');
  layer.instant = time?.instant;
  if (time) layer.add('time', line.slice(time.start, time.end));
  if (level) layer.add('level', line.slice(level.start, level.end));
  let from = 0;
  for (const span of time && level && level.start < time.start ? [level, time] : [time, level]) {
    if (!span || span.start < from || !FILLER.test(line.slice(from, span.start))) continue;
    GAP.lastIndex = span.end;
    GAP.test(line);
    from = GAP.lastIndex;
  }
  layer.inner = text.slice(from);
  layer.add('message', layer.inner);
  return layer;
}

function findLevel(head: string, timeEnd: number | undefined): { start: number; end: number } | undefined {
  AFTER_TIME.lastIndex = timeEnd ?? head.length;
  const next = AFTER_TIME.exec(head)?.[1];
  const following = next ? { start: AFTER_TIME.lastIndex - next.length, end: AFTER_TIME.lastIndex } : undefined;
  const match = IN_CAPITALS.exec(head) ?? MARKED.exec(head) ?? OPENING.exec(head);
  if (following && (!match || match.index > following.start)) return following;
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}
