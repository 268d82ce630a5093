import { ENDS, MOST_SIGN, MOST_TABLES, TABLES } from './assembly/layout.ts';
import { machineFor } from './machine.ts';
import { signTables } from './sign-tables.ts';

/** For each position, the bytes that may stand there, as latin1. */
export type Sign = string[];

export const LEAST_SIGN = 3;
const NEWLINE = 0x0a;

/** Finds the lines that have any of several short byte patterns, with no decoding. */
export class SignSearch {
  private readonly signs: Sign[];
  private tables: Uint8Array | undefined;
  private regex: RegExp | undefined;

  constructor(signs: readonly Sign[]) {
    this.signs = signs.map((sign) => sign.slice(0, MOST_SIGN));
  }

  /**
   * The start and the end of each line from `from` up to `to` in which a sign starts. A sign that starts with a newline
   * counts for the line after it.
   */
  lines(bytes: Buffer, from = 0, to = bytes.length): Int32Array {
    const machine = machineFor(bytes.length);
    this.tables ??= signTables(this.signs, bytes);
    if (!machine || this.tables.length > MOST_TABLES) return this.linesPlainly(bytes, from, to);
    machine.bytes.set(this.tables, TABLES);
    const count = machine.kernels.findSigns(machine.lay(bytes), from, to, bytes.length, this.tables.length);
    return count < 0 ? this.linesPlainly(bytes, from, to) : machine.listAt(ENDS, 2 * count).slice();
  }

  linesPlainly(bytes: Buffer, from = 0, to = bytes.length): Int32Array {
    const anyOf = (allowed: string) => `[${Buffer.from(allowed, 'latin1').toString('hex').replace(/../g, '\\x$&')}]`;
    this.regex ??= new RegExp(this.signs.map((sign) => sign.map(anyOf).join('')).join('|') || '[]', 'g');
    const { regex } = this;
    const text = bytes.toString('latin1');
    const lines: number[] = [];
    regex.lastIndex = Math.max(0, bytes[from - 1] === NEWLINE ? from - 1 : from);
    for (let found = regex.exec(text); found; found = regex.exec(text)) {
      const hit = found.index + Number(bytes[found.index] === NEWLINE);
      if (hit >= to) break;
      const end = Math.min(to, text.indexOf('\n', hit) + 1 || to);
      lines.push(hit > from ? Math.max(from, text.lastIndexOf('\n', hit - 1) + 1) : from, end);
      if (end === to) break;
      regex.lastIndex = end - 1;
    }
    return new Int32Array(lines);
  }
}
