import { Report } from '../../../src/base/report.ts';
import { Zone } from '../../../src/base/zone.ts';
import { Event } from '../../../src/reading/event.ts';
import { TimeSettler } from '../../../src/reading/time/settler.ts';
import { Batch } from '../../../src/records/batch.ts';
import { ParseStage } from '../../../src/transforms/parse.ts';

export const quiet = () => new Report('test', false, () => {});

/** Takes lines of text, or records. */
export const batchOf = (lines) =>
  Batch.of(lines.map((line) => JSON.stringify(typeof line === 'string' ? { message: line } : line)));

export const recordsOf = (batch) =>
  String(batch.bytes)
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export function parsed(lines, options) {
  const parsing = { zone: Zone.utc, ...options };
  return recordsOf(new ParseStage(parsing, quiet()).push(new TimeSettler(parsing).push(batchOf(lines))));
}

export function cursorOn(line, options) {
  const cursor = new Event({ zone: Zone.utc, ...options }, quiet()).open(batchOf([line]));
  cursor.next();
  return cursor;
}
