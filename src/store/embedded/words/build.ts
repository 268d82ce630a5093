import { existsSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorCode } from '../../../base/errors.ts';
import { indexPath, nonce, type StoreFile, TEMPORARY, Vanished } from '../layout.ts';
import type { Group, Reader } from '../reader.ts';
import { encodeIndex } from './index-file.ts';
import { FilterMaker } from './pieces.ts';

/** Writes the index of a table, unless that is damaged. */
export async function buildIndex(table: StoreFile, reader: Reader, signal?: AbortSignal): Promise<void> {
  const filters: [Group, Uint8Array][] = [];
  for (const group of await reader.groups(table, signal)) {
    const bytes = await reader.records(table, group, signal);
    const maker = new FilterMaker(bytes);
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = bytes.indexOf(0x0a, start) + 1;
      maker.add(start, end);
    }
    filters.push([group, maker.finish()]);
  }
  if (filters.length === 0) return;
  const temporary = join(dirname(table.path), TEMPORARY + nonce());
  try {
    await writeFile(temporary, encodeIndex(table, filters), { flag: 'wx', flush: true });
    await rename(temporary, indexPath(table.path));
  } catch (error) {
    await rm(temporary, { force: true });
    throw errorCode(error) === 'ENOENT' ? new Vanished() : error;
  }
  // Another compactor may have merged the table away meanwhile.
  if (!existsSync(table.path)) await rm(indexPath(table.path), { force: true });
}
