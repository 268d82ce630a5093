// Compiles formats/ into dist/formats.json, so that a command reads no YAML and works out no index when it starts.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
mkdirSync('dist', { recursive: true });

const compiler = `dist/format-compiler-${process.pid}.mjs`;
await build({
  entryPoints: ['src/reading/formats/files/format-folders.ts'],
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  outfile: compiler,
});
try {
  const { compileFormats, formatFilesIn } = await import(`../${compiler}`);
  writeFileSync(`${compiler}.json`, JSON.stringify(compileFormats(formatFilesIn('formats'), false)));
  renameSync(`${compiler}.json`, 'dist/formats.json');
} finally {
  rmSync(compiler);
}
