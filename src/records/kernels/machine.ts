// Runs the kernels of assembly/. They work in one memory of a fixed size, and nothing may point into it: each
// caller copies its input in and its result out. Only `borrowRoom` lends a part of it. Input that does not fit goes
// the plain way, as all does where WebAssembly cannot start.
import { readFileSync } from 'node:fs';
import { endianness } from 'node:os';
import { packagePath } from '../../base/paths.ts';
import { MEMORY_SIZE, MOST_INPUT, ROOM, ROOM_SIZE } from './assembly/layout.ts';

const PAGE = 1 << 16;

interface Kernels {
  crc32c(size: number): number;
  findLineEnds(size: number): number;
  findSigns(base: number, from: number, to: number, size: number, tablesSize: number): number;
  frameRecords(count: number, base: number, firstNumber: number, bare: boolean): number;
  gather(base: number, spans: number): void;
  indexRecords(from: number, to: number): number;
  indexedLines(): number;
  sameOrigins(count: number): void;
  wrapLines(base: number, spans: number, labelSize: number, offset: number): number;
}

/** The part of WebAssembly's interface that is used here. Node's types leave it out. */
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernels };
};

export class Machine {
  readonly kernels: Kernels;
  readonly bytes: Buffer;
  /** The records that the last kernel indexed. They and their index are still in place, for the next to use. */
  indexed: Uint8Array | undefined;
  private readonly numbers: Int32Array;

  constructor(code: Uint8Array) {
    const pages = Math.ceil(MEMORY_SIZE / PAGE);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.kernels = new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory } }).exports;
    this.bytes = Buffer.from(memory.buffer);
    this.numbers = new Int32Array(memory.buffer);
  }

  /** Gives the address of some input, which is copied in unless it was read into the room. */
  lay(input: Uint8Array): number {
    if (input.buffer === this.bytes.buffer) return input.byteOffset;
    this.bytes.set(input);
    return 0;
  }

  putList(list: ArrayLike<number>, address: number): void {
    this.numbers.set(list, address >> 2);
  }

  /** A view, which the next call of a kernel overwrites. */
  listAt(address: number, count: number): Int32Array {
    return this.numbers.subarray(address >> 2, (address >> 2) + count);
  }
}

let started: { machine?: Machine } | undefined;

function start(): { machine?: Machine } {
  const code = readFileSync(packagePath('dist', 'kernels.wasm'));
  try {
    return endianness() === 'LE' ? { machine: new Machine(code) } : {};
  } catch {
    // A limit on address space, --jitless or a processor without SIMD.
    return {};
  }
}

/** The machine, if it runs here and can take so many bytes. */
export function machineFor(size: number): Machine | undefined {
  started ??= start();
  if (started.machine) started.machine.indexed = undefined;
  return size <= MOST_INPUT ? started.machine : undefined;
}

/** The machine, if these very records are its `indexed`. A kernel that overwrites them must first call `machineFor`. */
export function machineHolding({ buffer, byteOffset, length }: Uint8Array): Machine | undefined {
  const held = started?.machine?.indexed;
  return held?.buffer === buffer && held.byteOffset === byteOffset && held.length === length
    ? started!.machine
    : undefined;
}

let lent = false;

/** Memory to read into again and again, which spares the kernels a copy. Keep no view of it past the next read. */
export function borrowRoom(size: number): { bytes: Buffer; giveBack(): void } {
  const machine = lent || size > ROOM_SIZE ? undefined : machineFor(size);
  if (!machine) return { bytes: Buffer.allocUnsafeSlow(size), giveBack() {} };
  lent = true;
  return {
    bytes: machine.bytes.subarray(ROOM, ROOM + size),
    giveBack() {
      lent = false;
    },
  };
}

/** Whether the kernels were wanted and could not start. */
export const kernelsFailed = (): boolean => started !== undefined && !started.machine;
