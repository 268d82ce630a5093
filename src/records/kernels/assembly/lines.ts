// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has integers of 64 bits.
import { copy } from './copy';
import { ENDS, FIRST, MOST_LISTED, MOST_OUTPUT, OUTPUT, TABLES } from './layout';

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Lists the position past each newline in `ENDS`, and gives their number, or -1 if there are too many. */
export function findLineEnds(size: i32): i32 {
  const newlines = i8x16.splat(<i8>NEWLINE);
  let count = 0;
  v128.store(size, i8x16.splat(0));
  v128.store(size, i8x16.splat(0), 16);
  for (let at = 0; at < size; at += 32) {
    let found =
      i8x16.bitmask(i8x16.eq(v128.load(at), newlines)) | (i8x16.bitmask(i8x16.eq(v128.load(at, 16), newlines)) << 16);
    for (; found !== 0; found &= found - 1) store<i32>(count++ << 2, at + ctz(found) + 1, ENDS);
    if (count > MOST_LISTED) return -1;
  }
  return count;
}

/** A bit for each byte that JSON escapes. Flipping one bit puts the quote next to the control characters. */
export function escapedIn(bytes: v128, twos: v128, spaces: v128, backslashes: v128): i32 {
  const low = i8x16.eq(i8x16.min_u(v128.xor(bytes, twos), spaces), v128.xor(bytes, twos));
  return i8x16.bitmask(v128.or(low, i8x16.eq(bytes, backslashes)));
}

/**
 * Makes a record of each line in the spans that `FIRST` lists from `base`, and lists their ends in `ENDS`. With a label,
 * which is in `TABLES`, each also gets the label and its offset. Gives their number, or -1 if they do not fit.
 */
export function wrapLines(base: i32, spans: i32, labelSize: i32, offset: f64): i32 {
  // These are made from a number that the compiler cannot know, or it would build them again in every turn of the loop.
  const twos = i8x16.splat(<i8>(2 + (spans >>> 31)));
  const spaces = i8x16.shl(twos, 4);
  const backslashes = i8x16.splat(<i8>(BACKSLASH + (spans >>> 31)));
  let to = OUTPUT;
  let count = 0;
  for (let span = 0; span < spans; span++) {
    const end = base + load<i32>(span << 3, FIRST + 4);
    for (let at = base + load<i32>(span << 3, FIRST); at < end; ) {
      const start = at - base;
      // Escapes are all that can swell a line, so the room is checked again after each.
      const limit = OUTPUT + MOST_OUTPUT - (end - at) - labelSize;
      if (to > limit || count === MOST_LISTED) return -1;
      store<u64>(to, 0x67617373656d227b); // {"messag
      store<u32>(to, 0x223a2265, 8); // e":"
      to += 12;
      for (;;) {
        const bytes = v128.load(at);
        v128.store(to, bytes);
        const found = inline.always(escapedIn(bytes, twos, spaces, backslashes));
        if (found === 0) {
          at += 16;
          to += 16;
          continue;
        }
        to += ctz(found);
        at += ctz(found) + 1;
        const byte = <i32>load<u8>(at - 1);
        if (byte === NEWLINE) break;
        if (byte !== RETURN || <i32>load<u8>(at) !== NEWLINE) to = writeEscape(to, byte);
        if (to > limit) return -1;
      }
      store<u8>(to++, QUOTE);
      if (labelSize > 0) {
        to = writeDecimal(inline.always(copy(to, TABLES, labelSize)), <u64>offset + <u64>start);
        store<u8>(to++, QUOTE);
      }
      store<u16>(to, 0x0a7d); // } and a newline
      to += 2;
      store<i32>(count++ << 2, to - OUTPUT, ENDS);
    }
  }
  return count;
}

/** As `JSON.stringify` writes it. */
function writeEscape(to: i32, byte: i32): i32 {
  store<u8>(to, BACKSLASH);
  if (byte >= 8 && byte <= 13 && byte !== 11) {
    store<u8>(to, <i32>(<u64>0x7266006e7462 >> <u64>(8 * (byte - 8))), 1); // b, t, n, f and r
    return to + 2;
  }
  if (byte >= 0x20) {
    store<u8>(to, byte, 1);
    return to + 2;
  }
  const low = byte & 15;
  store<u32>(to, 0x30303075 + ((byte >> 4) << 24), 1); // u000 or u001
  store<u8>(to, low + (low < 10 ? 0x30 : 0x57), 5);
  return to + 6;
}

function writeDecimal(to: i32, value: u64): i32 {
  if (value >= 100_000_000) {
    const next = writeDecimal(to, value / 100_000_000);
    store<u64>(next, eightDigits(value % 100_000_000) | 0x3030303030303030);
    return next + 8;
  }
  const digits = eightDigits(value);
  const zeros = min(<i32>ctz(digits) >> 3, 7);
  store<u64>(to, (digits | 0x3030303030303030) >> <u64>(8 * zeros));
  return to + 8 - zeros;
}

/** A digit in each byte, the first lowest. It halves the number three times, and divides all the halves at once. */
function eightDigits(value: u64): u64 {
  const high = <u64>(<u32>value / 10_000);
  const fours = high | ((value - high * 10_000) << 32);
  const hundreds = ((fours * 10_486) >> 20) & 0x7f0000007f;
  const twos = hundreds | ((fours - hundreds * 100) << 16);
  const tens = ((twos * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((twos - tens * 10) << 8);
}
