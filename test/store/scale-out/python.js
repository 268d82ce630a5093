// Calls the Spark job's modules, with no Spark.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { program } from '../../../scripts/services/toolbox.js';
import { ROOT } from '../../support/sandbox.js';

/** The value of a Python expression for each of the items, which it has as `item`. */
export function python(expression, items) {
  const script = `
import json, sys
from logkit_filter import *
from logkit_hbase import *
from logkit_rows import *
from logkit_values import *
print(json.dumps([${expression} for item in json.load(sys.stdin.buffer)]))`;
  const options = {
    cwd: join(ROOT, 'src/store/spark/job'),
    input: JSON.stringify(items),
    maxBuffer: 2 ** 29,
    timeout: 80_000 * Number(process.env.FUZZ ?? 1),
  };
  return JSON.parse(
    execFileSync(program('python3', { debian: 'python3' }), ['-B', '-W', 'error', '-c', script], options),
  );
}

/** For each `{ record, filter, zone }`, whether the job keeps the record. */
export const verdicts = (items) =>
  python(`compile_filter(item['filter'], zone_named(item['zone']))(Record.read(item['record'].encode()))`, items);
