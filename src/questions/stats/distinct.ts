import type { Budget } from './budget.ts';

/** Up to this many different values are counted one by one. */
export const EXACT_DISTINCT = 100_000;
const ENTRY_BYTES = 48;
const BITS = 16;
const REGISTERS = 2 ** BITS;
/** The bits of a hash that are left once a register is chosen. */
const REST = 53 - BITS;

/** Counts different values: by their 53-bit hashes at first, then with a HyperLogLog sketch, within about 1%. */
export class Distinct {
  private hashes: Set<number> | undefined = new Set();
  private registers: Uint8Array | undefined;

  constructor(private readonly budget: Pick<Budget, 'bytes'> = { bytes: 0 }) {}

  get exact(): boolean {
    return this.hashes !== undefined;
  }

  add(text: string): void {
    const { hashes } = this;
    const hash = hashOf(text);
    if (!hashes) this.sketch(hash);
    else if (!hashes.has(hash)) {
      this.budget.bytes += ENTRY_BYTES;
      if (hashes.add(hash).size <= EXACT_DISTINCT) return;
      this.hashes = undefined;
      this.registers = new Uint8Array(REGISTERS);
      this.budget.bytes += REGISTERS - hashes.size * ENTRY_BYTES;
      for (const each of hashes) this.sketch(each);
    }
  }

  get count(): number {
    if (this.hashes) return this.hashes.size;
    let empty = 0;
    let sum = 0;
    for (const rank of this.registers!) {
      if (rank === 0) empty++;
      else sum += 2 ** -rank;
    }
    // Ertl's correction for the empty registers, which leaves no bias at any size.
    let share = empty / REGISTERS;
    let correction = share;
    for (let weight = 1; share > 1e-20; weight *= 2) {
      share *= share;
      correction += share * weight;
    }
    return Math.round(REGISTERS ** 2 / (2 * Math.LN2) / (sum + REGISTERS * correction));
  }

  private sketch(hash: number): void {
    const register = hash % REGISTERS;
    const rest = Math.floor(hash / REGISTERS);
    const rank = rest === 0 ? REST + 1 : REST - Math.floor(Math.log2(rest));
    if (rank > this.registers![register]!) this.registers![register] = rank;
  }
}

/** A 53-bit hash, from two 32-bit halves. Not for secrets. */
export function hashOf(text: string): number {
  let a = 0x243f6a88;
  let b = 0x13198a2e;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    a = Math.imul(a ^ code, 0x9e3779b1);
    a ^= a >>> 15;
    b = Math.imul(b ^ code, 0x85ebca77);
    b ^= b >>> 13;
  }
  const high = stir(a + stir(b));
  return (high >>> 11) * 2 ** 32 + (stir(b ^ high) >>> 0);
}

function stir(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
