import { uncoloured } from '../../base/text.ts';
import { CLOSES, JOINS, type Rule, STARTS } from './rules.ts';
import { type Continues, traceFollower } from './traces.ts';

const DATE = String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}[ T:,]|\d\d-\d\d \d\d:|\d{6,8}[- T](?:\d\d?:\d|\d{4})`;
const LEVEL = 'TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|CRITICAL|FATAL';
const ACCESS = String.raw`[^\s[][^[]*\[\d\d/\w{3}/\d{4}:[^\]]{1,20}\] "`;

/** The ways in which the first line of an event opens. */
const OPENS = new RegExp(
  [
    `^[[(<]?(?:${DATE})`,
    `^${ACCESS}`,
    String.raw`^\[?1\d{9}(?:\d{3}){0,3}\b`,
    String.raw`^\S{1,20} 1\d{9} `,
    String.raw`^<\d{1,3}>`,
    String.raw`^\[ *\d+\.\d{6}\]`,
    String.raw`^\[?(?:${LEVEL})\b`,
    '^(?:time|ts|level|lvl)=',
    String.raw`^\{\s?"`,
    '^# (?:Time|User@Host): ',
  ].join('|'),
);
/** A time of day near the start also marks a first line, unless a sentence, an exception or a quotation mentions it. */
const EARLY_CLOCK = /^[^\s"'][^"']{0,70}?(?<![\d:])\d\d?:\d\d:\d\d/;
const SENTENCE = / (?:at|since|until|from|to|on|for|is|was|of) /;
const EXCEPTION = /^(?:Caused by: |[\w$.]{1,200}(?:Exception|Error): )/;
/** JSON objects and access-log entries are whole on one line. */
const WHOLE = new RegExp(String.raw`^\{.*\}$|^${ACCESS}`, 's');
/** A stream is a list of bare messages while it has had this many more of them than first lines. A banner is shorter. */
const BARE_LIST = 20;
/** Lines that may belong to the event before, whatever they look like: a container's, and MySQL's second. */
const MAY_JOIN = /^(?:\{"log":|\d{4}-\S* std(?:out|err) |# User@Host: )/;

export function looksLikeFirstLine(text: string): boolean {
  if (OPENS.test(text)) return true;
  const line = uncoloured(text);
  if (line !== text && OPENS.test(line)) return true;
  const lead = EARLY_CLOCK.exec(line)?.[0];
  return lead !== undefined && !SENTENCE.test(lead) && !EXCEPTION.test(line);
}

/** Whether a line starts an event whatever came before it, so that reading can begin there. */
export function startsEvent(line: string): boolean {
  if (line.charCodeAt(0) === 0x7b) return line.charCodeAt(1) === 0x22 && !line.startsWith('{"log":');
  return looksLikeFirstLine(line) && !MAY_JOIN.test(line);
}

/** So many lines tell whether a text is a bare list. */
export const LIST_HEAD = 2000;

/** Whether a text opens as a list of messages does: few of its lines have a header, and it has no stack trace. */
export function isBareList(head: readonly string[]): boolean {
  const lines = head.filter((line) => line.trim() !== '');
  const traced = lines.some((line) => /^(?:\t|\s+(?:at |File "))/.test(line));
  return !traced && lines.filter(looksLikeFirstLine).length < 0.8 * lines.length;
}

/** Where the first event starts in the whole lines of a text from `from` on. */
export function nextEventStart(text: string, from: number): number | undefined {
  for (let start = from, end = text.indexOf('\n', start); end >= 0; end = text.indexOf('\n', start)) {
    if (startsEvent(text.slice(start, end))) return start;
    start = end + 1;
  }
  return undefined;
}

/**
 * Finds events with no pattern given. Where lines carry a time or level, each that does starts an event and the
 * others join it. Where they do not, only what looks like part of a stack trace joins.
 * `records` counts the JSON lines that have passed around the text. Each ends an event, as it would if it were seen.
 */
export function detectRule(records = () => 0): Rule {
  return {
    judge() {
      let seenAny = false;
      /** From 2 on, first lines are how this stream marks its events. One that it opens with counts twice. */
      let evidence = 0;
      let bare = 0;
      let header: string | undefined;
      let continues: Continues | undefined;
      let traced = false;
      let passed = 0;
      return (line) => {
        if (records() > passed) {
          evidence += records() - passed + (seenAny ? 0 : 1);
          [passed, seenAny, traced, header, continues] = [records(), true, false, undefined, undefined];
        }
        const first = !seenAny;
        seenAny ||= line !== '';
        if (looksLikeFirstLine(line)) {
          evidence += first ? 2 : 1;
          const second = line.startsWith('# User@Host: ') && header?.startsWith('# Time: ');
          header = line;
          continues = undefined;
          traced = false;
          return line.charCodeAt(0) === 0x7b && line.endsWith('}') ? CLOSES : second ? JOINS : STARTS;
        }
        if (line === '' && !continues) return JOINS;
        if (header && (WHOLE.test(header) || bare - evidence >= BARE_LIST)) header = undefined;
        if (header && evidence >= 2) return JOINS;
        continues ??= traceFollower(['java', 'python', 'go', 'node']);
        if (continues(line)) traced = true;
        else if (traced || !header) {
          header = undefined;
          if (line === '') return JOINS;
          bare++;
          return STARTS;
        }
        return JOINS;
      };
    },
  };
}
