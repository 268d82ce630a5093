// Compiles src/records/kernels/assembly into dist/kernels.wasm.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

const SOURCE = 'src/records/kernels/assembly';
const TARGET = 'dist/kernels.wasm';
/** Compiling takes seconds, so it is done again only if something that goes into it has changed. */
const STAMP = `${TARGET}.sources`;

export async function buildKernels() {
  const sources = readdirSync(SOURCE).map((file) => `${SOURCE}/${file}`);
  const hash = createHash('sha256');
  for (const file of [...sources, 'scripts/build-kernels.js', 'node_modules/assemblyscript/package.json'])
    hash.update(readFileSync(file));
  const stamp = hash.digest('hex');
  if (existsSync(TARGET) && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === stamp) return;

  const { main } = await import('assemblyscript/asc');
  mkdirSync('dist', { recursive: true });
  // The caller gives the memory, and all of it is the kernels' to lay out: they allocate nothing.
  const flags = '-O3 --enable simd --runtime stub --importMemory --memoryBase 1 --noAssert --use abort=';
  const { error } = await main([`${SOURCE}/index.ts`, '--outFile', TARGET, ...flags.split(' ')], {
    stderr: process.stderr,
  });
  if (error) throw error;
  writeFileSync(STAMP, stamp);
}
