// The flag that filters by a list in a file.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { reason, Trouble } from '../../base/errors.ts';
import { formatSize, MiB } from '../../base/units.ts';
import type { Expression } from '../../language/filter/syntax.ts';
import { nonEmpty, repeated } from '../declaration.ts';

const MAX_LIST = 128 * MiB;

function textOfList(path: string): string {
  try {
    if (statSync(path).size > MAX_LIST) throw new Error(`a list can have at most ${formatSize(MAX_LIST)}`);
    const bytes = readFileSync(path);
    // Excel and PowerShell save text as UTF-16.
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
  } catch (error) {
    throw new Trouble(`cannot read ${path}: ${reason(error)}`);
  }
}

function listIn(typed: string): Expression {
  const equals = existsSync(nonEmpty(typed)) ? -1 : typed.indexOf('=');
  const values = textOfList(typed.slice(equals + 1))
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(/^"(.*)"$/, '$1'))
    .filter(Boolean);
  return equals > 0 ? { kind: 'listed', field: typed.slice(0, equals), values } : { kind: 'anywhere', values };
}

export const listedFlags = {
  fixedFrom: repeated(
    '[FIELD=]FILE',
    'a list of ids, one on each line: as exact text in any value, or as the whole value of FIELD',
    listIn,
    { short: 'f' },
  ),
};
