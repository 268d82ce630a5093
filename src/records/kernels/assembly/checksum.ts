import { CRC_LEAD, OUTPUT, PRIVATE } from './layout';

const TABLE = PRIVATE;

/**
 * CRC-32C of the input from `CRC_LEAD` on, which it overwrites.
 *
 * WebAssembly has no instruction for this. But x^209 + x^144 + x^54 + x^39 + x^14 + 1 is a multiple of the checksum's
 * polynomial, and stays one if x stands for a step of 16 bytes. So 16 bytes can be dropped if they are added to the
 * five places that lie 65, 155, 170, 195 and 209 steps on. That leaves only the last 209 steps for the table.
 */
export function crc32c(size: i32): i32 {
  if (load<u32>(4, TABLE) === 0) fillTable();
  const end = CRC_LEAD + size;
  if (size < 2 * CRC_LEAD) return ~byTable(-1, CRC_LEAD, end);
  const whole = size & ~15;
  memory.fill(0, 0, CRC_LEAD);
  store<u32>(CRC_LEAD, ~load<u32>(CRC_LEAD));
  let at = 0;
  for (; at < whole - CRC_LEAD; at += 16) v128.store(at, inline.always(withEarlier(at)), CRC_LEAD);
  for (let to = OUTPUT; at < whole; at += 16, to += 16) {
    v128.store(to, inline.always(withEarlier(at)));
    v128.store(at, i8x16.splat(0), CRC_LEAD);
  }
  return ~byTable(byTable(0, OUTPUT, OUTPUT + CRC_LEAD), CRC_LEAD + whole, end);
}

function withEarlier(at: i32): v128 {
  const far = v128.xor(v128.xor(v128.load(at), v128.load(at, 14 * 16)), v128.load(at, 39 * 16));
  return v128.xor(v128.xor(far, v128.load(at, 54 * 16)), v128.xor(v128.load(at, 144 * 16), v128.load(at, CRC_LEAD)));
}

function byTable(before: i32, from: i32, to: i32): i32 {
  let crc = before;
  for (let at = from; at < to; at++) crc = (crc >>> 8) ^ load<i32>(((crc ^ <i32>load<u8>(at)) & 0xff) << 2, TABLE);
  return crc;
}

function fillTable(): void {
  for (let byte = 0; byte < 256; byte++) {
    let crc = <u32>byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ ((crc & 1) * 0x82f63b78);
    store<u32>(byte << 2, crc, TABLE);
  }
}
