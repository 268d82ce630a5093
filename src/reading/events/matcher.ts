import { forEachGuarded, mayBacktrack, REGEX_LIMIT_MS } from '../../base/regex.ts';
import type { Report } from '../../base/report.ts';
import { detached, excerpt } from '../../base/text.ts';
import type { Batch } from '../../records/batch.ts';
import { VALUE_START } from '../../records/kernels/json-scanner.ts';
import { LogRecord } from '../../records/record.ts';

const NO_MATCH = 0;
export const MATCH = 1;
export const STUCK = 2;
const UNDECIDED = 3;
const LINES_BEFORE_WARNING = 1000;

/** `^` and one character that must be there, then the rest. */
const OPENS_WITH_ONE = /^\^(\\[dswDSWt]|\[(?:[^\]\\]|\\.)+\]|\\[^\w]|[\w ])(?![*?]|\{0)\+?(.*)$/s;

/**
 * What a message's first character says of a pattern. Most patterns are anchored, so it settles most lines undecoded.
 * The index is the first byte of the message's JSON, or 256 plus the letter of an escape.
 */
function verdictsByOpening({ source, flags }: RegExp): Uint8Array {
  const verdicts = new Uint8Array(512).fill(UNDECIDED);
  const [, first, rest = ''] = OPENS_WITH_ONE.exec(source) ?? [];
  if (first === undefined || rest.includes('|') || flags.includes('m')) return verdicts;
  const opening = new RegExp(first, flags);
  for (let code = 0; code < 128; code++) {
    const json = JSON.stringify(String.fromCharCode(code));
    const verdict = !opening.test(String.fromCharCode(code)) ? NO_MATCH : rest === '' ? MATCH : UNDECIDED;
    if (json.length <= 4) verdicts[json.length === 3 ? code : 256 + json.charCodeAt(2)] = verdict;
  }
  return verdicts;
}

/** Notes the verdict of each message's opening in `matches`, and says whether that has settled them all. */
function settleByOpening({ bytes, index }: Batch, messages: Int32Array, verdicts: Uint8Array, matches: Uint8Array) {
  const { slots } = index;
  let isSettled = true;
  for (let number = 0; number < messages.length; number++) {
    const slot = messages[number]!;
    if (slot < 0) continue;
    const start = slots[slot + VALUE_START]! + 1;
    const verdict = verdicts[bytes[start] === 0x5c ? 256 + bytes[start + 1]! : bytes[start]!]!;
    matches[number] = verdict;
    if (verdict === UNDECIDED) isSettled = false;
  }
  return isSettled;
}

/** Holds a user's pattern against the messages of a batch, and notices one that never matches. */
export class LineMatcher {
  private readonly byOpening: Uint8Array;
  private readonly isRisky: boolean;
  /** Lines seen while the pattern has matched none; -1 once it has. */
  private unmatched = 0;
  private sample = '';

  constructor(
    private readonly pattern: RegExp,
    private readonly report: Report,
  ) {
    this.byOpening = verdictsByOpening(pattern);
    this.isRisky = mayBacktrack(pattern);
  }

  /** `messages` has the slot of each record's message, or -1. */
  match(batch: Batch, messages: Int32Array): Uint8Array {
    const { pattern } = this;
    const record = new LogRecord(batch);
    const matches = new Uint8Array(messages.length);
    const isSettled = settleByOpening(batch, messages, this.byOpening, matches);
    const matchOne = (number: number) => {
      if (matches[number] === UNDECIDED)
        matches[number] = pattern.test(record.textAt(messages[number]!)!) ? MATCH : NO_MATCH;
    };
    if (!isSettled && this.isRisky) {
      forEachGuarded(messages.length, matchOne, (number) => {
        matches[number] = STUCK;
        const advice = 'Remove nested repeats such as (a+)*.';
        this.report.alert(
          `stopped '${pattern.source}' after ${REGEX_LIMIT_MS} ms on one line, which goes on as @stuck. ${advice}`,
        );
      });
    } else if (!isSettled) {
      for (let number = 0; number < messages.length; number++) matchOne(number);
    }
    if (this.unmatched >= 0) {
      this.sample ||= detached(excerpt(new LogRecord(batch, 0).text('message') ?? ''));
      this.unmatched = matches.includes(MATCH) ? -1 : this.unmatched + matches.length;
      if (this.unmatched >= LINES_BEFORE_WARNING) this.finish();
    }
    return matches;
  }

  finish(): void {
    if (this.unmatched <= 0) return;
    this.report.warnOnce(
      `the pattern '${this.pattern.source}' has matched no line. The first message was ${this.sample}.`,
    );
  }
}
