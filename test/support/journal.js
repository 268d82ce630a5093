import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { debianPackages } from '../../scripts/services/toolbox.js';

const WRITER = '/lib/systemd/systemd-journal-remote';
let clock = Date.UTC(2026, 2, 1, 10) * 1000;

/** Adds entries to a journal file, with systemd's own writer. Each is an object of fields. */
export function writeJournal(path, entries) {
  if (!existsSync(WRITER)) debianPackages('systemd-journal-remote');
  const field = ([name, value]) => {
    const [bytes, size] = [Buffer.from(value), Buffer.alloc(8)];
    size.writeUInt32LE(bytes.length);
    return [Buffer.from(`${name}\n`), size, bytes, Buffer.from('\n')];
  };
  const parts = entries.flatMap((fields) => [
    Buffer.from(`__REALTIME_TIMESTAMP=${++clock}\n__MONOTONIC_TIMESTAMP=${clock % 1e9}\n_BOOT_ID=${'ab'.repeat(16)}\n`),
    ...Object.entries(fields).flatMap(field),
    Buffer.from('\n'),
  ]);
  mkdirSync(dirname(path), { recursive: true });
  execFileSync(WRITER, ['--split-mode=none', '-o', path, '-'], { input: Buffer.concat(parts), stdio: 'pipe' });
}
