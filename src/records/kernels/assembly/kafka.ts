import { copy } from './copy';
import { ENDS, OUTPUT } from './layout';

/**
 * Frames the records whose ends are in `ENDS` as those of a Kafka batch, and gives the size of them all. The ends
 * count from `base`, and `bare` records are lines. kafka-records.ts has the plain way.
 */
export function frameRecords(count: i32, base: i32, firstNumber: i32, bare: bool): i32 {
  let to = OUTPUT;
  for (let record = 0, start = 0; record < count; record++) {
    const end = load<i32>(record << 2, ENDS) - base;
    const size = end - start - <i32>bare;
    const place = firstNumber + record;
    to = inline.always(writeVarint(to, 2 + varintSize(place) + size + (bare ? 2 + varintSize(size) : 0)));
    store<u16>(to, 0); // no attributes, and no time since the batch's
    to = inline.always(writeVarint(to + 2, place));
    if (bare) {
      store<u8>(to, 1); // no key
      to = inline.always(writeVarint(to + 1, size));
    }
    to = inline.always(copy(to, start, size));
    if (bare) store<u8>(to++, 0); // no headers
    start = end;
  }
  return to - OUTPUT;
}

function varintSize(value: i32): i32 {
  return (38 - clz((value << 1) | 1)) / 7;
}

function writeVarint(to: i32, value: i32): i32 {
  let at = to;
  let rest = value << 1;
  for (; rest > 0x7f; rest >>>= 7) store<u8>(at++, rest | 0x80);
  store<u8>(at, rest);
  return at + 1;
}
