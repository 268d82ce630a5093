// What the job is told to do. `Job` in job/logkit_rows.py is the other side of it.
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { Trouble } from '../../base/errors.ts';
import { statePath } from '../../base/paths.ts';
import { DURATION_UNITS, type Period } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import { riskyPatterns } from '../../language/filter/evaluate.ts';
import { type Expression, fieldsOf, parseFilter } from '../../language/filter/syntax.ts';
import { startOfPeriod } from '../../reading/time/instants.ts';
import { typedTime } from '../../reading/value/compare.ts';
import { parseAddress } from '../hbase/gateway.ts';
import { tableName } from '../hbase/layout.ts';
import { ttlOf } from '../hbase/table.ts';
import type { Question } from '../hbase/windows.ts';
import { pythonRegex } from './regex.ts';

export interface PlanChoices {
  master: string;
  brokers: string[];
  topic: string[];
  kafkaConfig: string | undefined;
  from: 'beginning' | 'end';
  maxBatch: number;
  acceptDataLoss: boolean;
  interval: number;
  once: boolean;
  checkpoint: string | undefined;
  store: string;
  source: string;
  retain: number | undefined;
  where: string | undefined;
  tz: string;
  window: Period | undefined;
  by: string[];
  of: string[];
  percentiles: number[];
  top: number | undefined;
  lateness: number;
}

export const isLocal = (master: string): boolean => /^local(\[.*\])?$/.test(master);

const digest = (parts: unknown[]) => createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);

/** A filter with its times in ISO 8601 and its patterns in Python's dialect. Throws if one has no equal there. */
export function pythonFilter(node: Expression, zone: Zone): Expression {
  if ('values' in node) throw new Trouble('Spark cannot filter by a list in a file. Write FIELD in (a,b).');
  if ('terms' in node) return { ...node, terms: node.terms.map((term) => pythonFilter(term, zone)) };
  if (node.kind === 'not') return { ...node, term: pythonFilter(node.term, zone) };
  if (node.kind === 'compare') {
    const time = typedTime(node, zone);
    return time === undefined ? node : { ...node, value: new Date(time).toISOString() };
  }
  return node.kind === 'match' ? { ...node, pattern: pythonRegex(node.pattern) } : node;
}

/** A zone that every executor takes alike: minutes ahead of UTC if that is fixed, else its name. */
export function pythonZone(name: string): string {
  if (/^([+-]|(utc|gmt|z)$)/i.test(name)) return String(Zone.named(name).offsetAt(0) / DURATION_UNITS.m);
  const { timeZone } = new Intl.DateTimeFormat('en', name === 'local' ? {} : { timeZone: name }).resolvedOptions();
  if (!timeZone || timeZone === 'Etc/Unknown') throw new Trouble('the local time zone has no name. Give --tz.');
  return timeZone === 'UTC' ? '0' : timeZone;
}

/** Spark's windows have one length and one offset from the epoch, which the calendar's do not always have. */
function fixedWindows(period: Period, zone: Zone): { length: number; offset: number } {
  const length = period.amount * DURATION_UNITS[period.unit];
  if (period.unit === 'mo' || period.unit === 'y' || length < 1000 || !Number.isInteger(length))
    throw new Trouble("--window: Spark's windows have a fixed length, from 1s to some weeks");
  const seasons = [0, 1, 2, 3].map((quarter) => Date.now() + quarter * 91 * DURATION_UNITS.d);
  const offsets = seasons.map((instant) => startOfPeriod(instant, period, zone) % length);
  if (new Set(offsets).size > 1)
    throw new Trouble("--window: Spark's windows cannot follow a change of the clocks. Try 1h or less, or --tz UTC.");
  return { length, offset: offsets[0]! };
}

function checkpointOf({ checkpoint, master, topic, store, source }: PlanChoices): string {
  if (checkpoint === undefined && !isLocal(master))
    throw new Trouble(
      'a cluster needs --checkpoint: a folder that all its machines reach, such as hdfs:///logkit/payments',
    );
  const place = checkpoint ?? statePath('spark', `${source}-${digest([topic, store])}`);
  // Hadoop would take a bare path to be in its default file system, and takes no escapes.
  return /^[a-z][\w+.-]*:/i.test(place) ? place : `file://${resolve(place)}`;
}

export function planOf(choices: PlanChoices) {
  const { source, where, window, by, of, percentiles, top, lateness } = choices;
  if (!window && (by.length > 0 || of.length > 0 || top !== undefined))
    throw new Trouble('--by, --of and --top need --window, such as --window 1m');
  const address = parseAddress(choices.store);
  const expression = where === undefined ? undefined : parseFilter(where);
  const zone = pythonZone(choices.tz);

  const windowsOf = ({ length, offset }: { length: number; offset: number }) => {
    const id = digest([length, offset, zone, by, of, percentiles, expression]);
    const question: Question = { id, window: length, by, of, percentiles, top: top ?? null, where: where ?? null };
    return { table: tableName(address, 'windows', source), question, offset, lateness };
  };
  return {
    name: `logkit ${source}`,
    kafka: {
      'kafka.bootstrap.servers': choices.brokers.join(','),
      subscribe: choices.topic.join(','),
      startingOffsets: choices.from === 'beginning' ? 'earliest' : 'latest',
      maxOffsetsPerTrigger: String(choices.maxBatch),
      failOnDataLoss: String(!choices.acceptDataLoss),
    },
    kafkaConfig: choices.kafkaConfig === undefined ? null : resolve(choices.kafkaConfig),
    checkpoint: checkpointOf(choices),
    interval: choices.once ? null : Math.round(choices.interval),
    gateway: address.origin,
    table: tableName(address, 'events', source),
    ttl: choices.retain === undefined ? null : ttlOf(choices.retain),
    zone,
    filter: expression ? pythonFilter(expression, Zone.named(choices.tz)) : null,
    fields: expression ? fieldsOf(expression) : [],
    risky: expression !== undefined && riskyPatterns(expression).length > 0,
    windows: window ? windowsOf(fixedWindows(window, Zone.named(choices.tz))) : null,
  };
}

export type Plan = ReturnType<typeof planOf>;

/**
 * The plan as one argument: JSON with percent escapes. It is ASCII, whatever the locale. It has nothing that YARN would
 * expand, and nothing for the shell through which YARN starts a driver.
 */
export function planArgument(plan: Plan): string {
  return JSON.stringify(plan).replace(/[^ -~]+|[%\\`$<]|\{(?=\{)|\}(?=\})/g, (text) => encodeURIComponent(text));
}
