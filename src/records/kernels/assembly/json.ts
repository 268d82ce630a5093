// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has integers of 64 bits.
// Checks that lines are JSON objects, and notes where their fields are. `Scanner` is the plain way to do the same.
// Each function takes a position and gives the one past what it read, or -1. No newline is ever passed over.
import {
  ENDS,
  FIRST,
  FLAGS,
  KEY_ENCODED,
  KEY_END,
  KEY_START,
  MAX_DEPTH,
  MOST_LISTED,
  OUTPUT,
  SLOTS,
  VALUE_END,
  VALUE_ESCAPED,
  VALUE_START,
  VALUE_WIDE,
} from './layout';
import { escapedIn } from './lines';

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const OPEN_OBJECT = 0x7b;
/** Each closing bracket is this far past its opening one. */
const TO_CLOSING = 2;
const FIELD_SIZE = 4 * SLOTS;

/** What the strings read since this was last cleared have held. */
let flags = 0;
let lines = 0;

function byteAt(at: i32): i32 {
  return <i32>load<u8>(at);
}

/** How many lines the last call of `indexRecords` ended with. */
export function indexedLines(): i32 {
  return lines;
}

/**
 * Indexes the lines from `from` up to `to`, as far as they are records, and says where it stopped, or -1 if there are
 * too many. Unless `from` is 0, it goes on from the call before.
 */
export function indexRecords(from: i32, to: i32): i32 {
  if (from === 0) {
    lines = 0;
    store<i32>(FIRST, 0);
  }
  store<u8>(to, 0);
  const twos = i8x16.splat(<i8>(2 + (to >>> 31)));
  const limits = i8x16.splat(<i8>(0x21 + (to >>> 31)));
  const backslashes = i8x16.splat(<i8>(BACKSLASH + (to >>> 31)));
  let slot = load<i32>(lines << 2, FIRST) << 2;
  let start = from;
  while (byteAt(start) === OPEN_OBJECT) {
    if (lines === MOST_LISTED) return -1;
    let at = inline.always(space(start + 1));
    while (byteAt(at) === QUOTE) {
      store<i32>(slot, at + 1, OUTPUT + 4 * KEY_START);
      let own = 0;
      at = inline.always(pastSimpleText(at + 1, twos, limits, backslashes));
      if (byteAt(at) === QUOTE) at++;
      else {
        at = restOfString(at);
        if (at < 0) return start;
        own = KEY_ENCODED;
      }
      store<i32>(slot, at - 1, OUTPUT + 4 * KEY_END);
      if (byteAt(at) !== COLON) {
        at = space(at);
        if (byteAt(at) !== COLON) return start;
      }
      at = inline.always(space(at + 1));
      store<i32>(slot, at, OUTPUT + 4 * VALUE_START);
      flags = 0;
      if (byteAt(at) === QUOTE) {
        at = inline.always(pastSimpleText(at + 1, twos, limits, backslashes));
        at = byteAt(at) === QUOTE ? at + 1 : restOfString(at);
      } else at = value(at, 1);
      if (at < 0) return start;
      store<i32>(slot, at, OUTPUT + 4 * VALUE_END);
      store<i32>(slot, own | flags, OUTPUT + 4 * FLAGS);
      slot += FIELD_SIZE;
      at = inline.always(space(at));
      if (byteAt(at) !== COMMA) break;
      at = inline.always(space(at + 1));
      if (byteAt(at) !== QUOTE) return start;
    }
    if (byteAt(at) !== OPEN_OBJECT + TO_CLOSING || byteAt(at + 1) !== NEWLINE) return start;
    start = at + 2;
    store<i32>(lines << 2, start, ENDS);
    store<i32>(++lines << 2, slot >> 2, FIRST);
  }
  return start;
}

/** Up to the first byte that JSON escapes or that is not ASCII, which as a signed number is below the limit too. */
function pastSimpleText(from: i32, twos: v128, limits: v128, backslashes: v128): i32 {
  let at = from;
  let found = 0;
  do {
    const bytes = v128.load(at);
    found = i8x16.bitmask(v128.or(i8x16.lt_s(v128.xor(bytes, twos), limits), i8x16.eq(bytes, backslashes)));
    at += 16;
  } while (found === 0);
  return at - 16 + ctz(found);
}

function space(from: i32): i32 {
  let at = from;
  for (let byte = byteAt(at); byte <= 0x20 && (byte === 0x20 || byte === 0x09 || byte === 0x0d); ) byte = byteAt(++at);
  return at;
}

/** From anywhere inside a string. */
function restOfString(from: i32): i32 {
  const twos = i8x16.splat(<i8>(2 + (from >>> 31)));
  const spaces = i8x16.splat(<i8>(0x20 + (from >>> 31)));
  const backslashes = i8x16.splat(<i8>(BACKSLASH + (from >>> 31)));
  let wide = 0;
  for (let at = from; at >= 0; ) {
    const bytes = v128.load(at);
    const found = inline.always(escapedIn(bytes, twos, spaces, backslashes));
    wide |= i8x16.bitmask(bytes) & (found ^ (found - 1));
    if (found === 0) {
      at += 16;
      continue;
    }
    at += ctz(found);
    if (byteAt(at) === QUOTE) {
      if (wide !== 0) flags |= VALUE_WIDE;
      return at + 1;
    }
    at = byteAt(at) === BACKSLASH ? restOfEscape(at + 1) : -1;
  }
  return -1;
}

function restOfEscape(at: i32): i32 {
  flags |= VALUE_ESCAPED;
  const kind = byteAt(at);
  // n, t, r, b and f are the letters of one byte; u has four digits.
  if (kind === 0x6e || kind === 0x74 || kind === QUOTE || kind === BACKSLASH) return at + 1;
  if (kind === 0x72 || kind === 0x62 || kind === 0x66 || kind === 0x2f) return at + 1;
  if (kind !== 0x75) return -1;
  for (let digit = at + 1; digit < at + 5; digit++)
    if (!isDigit(digit) && <u32>((byteAt(digit) | 0x20) - 0x61) > 5) return -1;
  return at + 5;
}

function value(from: i32, depth: i32): i32 {
  const opening = byteAt(from);
  if (opening === QUOTE) return restOfString(from + 1);
  if (opening <= 0x39) return inline.always(numeral(from));
  if (opening !== OPEN_OBJECT && opening !== OPEN_ARRAY) return word(from);
  if (depth > MAX_DEPTH) return -1;
  let at = space(from + 1);
  if (byteAt(at) === opening + TO_CLOSING) return at + 1;
  for (;;) {
    if (opening === OPEN_OBJECT) {
      at = byteAt(at) === QUOTE ? restOfString(at + 1) : -1;
      if (at < 0) return -1;
      at = inline.always(space(at));
      if (byteAt(at) !== COLON) return -1;
      at = inline.always(space(at + 1));
    }
    at = value(at, depth + 1);
    if (at < 0) return -1;
    at = inline.always(space(at));
    if (byteAt(at) !== COMMA) break;
    at = inline.always(space(at + 1));
  }
  return byteAt(at) === opening + TO_CLOSING ? at + 1 : -1;
}

function word(from: i32): i32 {
  const four = load<u32>(from);
  if (four === 0x65757274 || four === 0x6c6c756e) return from + 4; // true and null
  return four === 0x736c6166 && byteAt(from + 4) === 0x65 ? from + 5 : -1; // false
}

function numeral(from: i32): i32 {
  let at = byteAt(from) === 0x2d ? from + 1 : from;
  at = byteAt(at) === 0x30 ? at + 1 : inline.always(digits(at));
  if (at > 0 && byteAt(at) === 0x2e) at = inline.always(digits(at + 1));
  if (at > 0 && (byteAt(at) | 0x20) === 0x65)
    at = digits(at + (byteAt(at + 1) === 0x2b || byteAt(at + 1) === 0x2d ? 2 : 1));
  return at;
}

function digits(from: i32): i32 {
  let at = from;
  while (inline.always(isDigit(at))) at++;
  return at > from ? at : -1;
}

function isDigit(at: i32): bool {
  return <u32>(byteAt(at) - 0x30) < 10;
}

/** Given records and their index, writes what `sameOrigins` in origins.ts gives to the front of `ENDS`. */
export function sameOrigins(count: i32): void {
  // Of the record before: where its message ends, or -1, where the digits of its offset start and end, and its end.
  let lastRest = -1;
  let lastDigits = 0;
  let lastAfter = 0;
  let lastEnd = 0;
  for (let record = 0; record < count; record++) {
    const start = lastEnd;
    const end = load<i32>(record << 2, ENDS);
    const first = load<i32>(record << 2, FIRST) << 2;
    const opens = load<u64>(start) === 0x67617373656d227b && load<u32>(start, 8) === 0x223a2265; // {"message":"
    const rest = opens ? load<i32>(first, OUTPUT + 4 * VALUE_END) : -1;
    let digits = end;
    let after = end;
    for (let slot = (load<i32>(record << 2, FIRST + 4) << 2) - FIELD_SIZE; opens && slot > first; slot -= FIELD_SIZE) {
      if (load<u32>(load<i32>(slot, OUTPUT + 4 * KEY_START)) !== 0x22646940) continue; // @id"
      const closing = load<i32>(slot, OUTPUT + 4 * VALUE_END) - 1;
      let at = closing;
      while (inline.always(isDigit(at - 1))) at--;
      if (byteAt(closing) === QUOTE && byteAt(at - 1) === COLON) {
        digits = at;
        after = closing;
      }
      break;
    }
    const same =
      opens &&
      lastRest >= 0 &&
      digits - rest === lastDigits - lastRest &&
      end - after === lastEnd - lastAfter &&
      inline.always(areEqual(rest, lastRest, digits - rest)) &&
      inline.always(areEqual(after, lastAfter, end - after));
    store<u8>(record, same, ENDS);
    lastRest = rest;
    lastDigits = digits;
    lastAfter = after;
    lastEnd = end;
  }
}

function areEqual(one: i32, other: i32, size: i32): bool {
  for (let at = 0; at < size; at += 16) {
    const unlike = i8x16.bitmask(i8x16.eq(v128.load(one + at), v128.load(other + at))) ^ 0xffff;
    if (unlike !== 0) return at + ctz(unlike) >= size;
  }
  return true;
}
