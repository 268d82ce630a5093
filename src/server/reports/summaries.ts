import { DURATION_UNITS, MiB, parseDuration } from '../../base/units.ts';
import type { Stage } from '../../delivery/contracts.ts';
import { patternsStage } from '../../questions/patterns/stage.ts';
import { statsStage } from '../../questions/stats/stage.ts';
import { Batch } from '../../records/batch.ts';
import { LogRecord } from '../../records/record.ts';
import { countBySteps, type Query, search } from '../../store/search/search.ts';
import { Refusal } from '../refusal.ts';
import { commandLine, queryLine, readQuestion, readScope } from '../search/question.ts';
import type { Answer, Histogram, Patterns, Question, Scope } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { storedWindows } from './spark-windows.ts';

const MAX_BARS = 120;
const STEPS = '1ms 10ms 100ms 1s 5s 10s 30s 1m 5m 15m 30m 1h 3h 6h 12h 1d 1w 30d 90d 1y 10y 100y'
  .split(' ')
  .map(parseDuration);
/** Zones differ from UTC by whole quarters of an hour. */
const FINEST_OFFSET = 15 * DURATION_UNITS.m;
const MAX_PATTERNS = 200;
const MAX_ROWS = 50_000;
const MAX_MEMORY = 256 * MiB;

async function edge(query: Query, order: Query['order'], { store, report, signal }: Job): Promise<number | undefined> {
  for await (const { times } of search(store, { ...query, expression: undefined, order, limit: 1 }, report, signal))
    return times[0];
  return undefined;
}

/** A range with a start and no end is drawn up to now, and events dated later are in its last bar. */
export async function histogram(input: OfSource & Scope, job: Job): Promise<Histogram> {
  const query = { ...readScope(input), sources: [input.source] };
  const { since, until } = query.range;
  const now = Date.now();
  const first = Number.isFinite(since) ? since : ((await edge(query, 'oldest', job)) ?? now);
  const open = async () => (Number.isFinite(since) ? now : ((await edge(query, 'newest', job)) ?? now));
  const last = Math.max(first, Number.isFinite(until) ? until - 1 : await open());
  const step = STEPS.find((length) => (last - first) / length < MAX_BARS) ?? Math.ceil((last - first) / MAX_BARS);
  const start = Math.floor(query.zone.toWall(first) / step) * step - query.zone.offsetAt(first);
  const counts: number[] = Array(Math.floor((last - start) / step) + 1).fill(0);
  let total = 0;
  for (const [time, count] of await countBySteps(
    job.store,
    query,
    Math.min(step, FINEST_OFFSET),
    job.report,
    job.signal,
  )) {
    counts[Math.max(0, Math.min(counts.length - 1, Math.floor((time - start) / step)))]! += count;
    total += count;
  }
  return { total, step, start, counts, warnings: job.warnings };
}

async function summed(query: Query, stage: Stage, { store, report, signal }: Job): Promise<Batch> {
  for await (const { batch } of search(store, query, report, signal)) {
    report.count('in', batch.count);
    stage.push(batch);
  }
  return stage.end?.({ keeps: () => false }) ?? Batch.empty;
}

function rowsOf<Row>(batch: Batch, read: (record: LogRecord) => Row): Row[] {
  const rows = [];
  for (const record = new LogRecord(batch); record.next(); ) rows.push(read(record));
  return rows;
}

export async function patterns(input: OfSource & Scope, job: Job): Promise<Patterns> {
  const query = { ...readScope(input), sources: [input.source] };
  const batch = await summed(query, patternsStage({ top: MAX_PATTERNS, zone: query.zone }, job.report), job);
  return {
    total: job.report.counts.get('in')!,
    patterns: rowsOf(batch, (row) => ({
      pattern: row.text('pattern') ?? '',
      count: Number(row.text('count')),
      example: row.text('example')?.slice(0, 500) ?? '',
    })),
    command: `${queryLine(job.settings.store, input.source, input)} | ${commandLine('patterns', { top: MAX_PATTERNS })}`,
    warnings: job.warnings,
  };
}

async function fromEvents(input: OfSource & Question, job: Job) {
  const { search, stats } = readQuestion(input);
  const stage = statsStage({ ...stats, zone: search.zone, maxMemory: MAX_MEMORY }, job.report);
  const { source, by, top, window, tz } = input;
  const [of] = stats.of;
  const flags = {
    by,
    of,
    percentiles: stats.percentiles.join(),
    sort: by && of && stats.sort,
    top,
    window,
    tz: window && tz,
  };
  return {
    window: stats.window && window,
    batch: await summed({ ...search, sources: [source], order: window ? 'oldest' : 'newest' }, stage, job),
    command: `${queryLine(job.settings.store, source, input, { 'oldest-first': !!window })} | ${commandLine('stats', flags)}`,
  };
}

export async function stats(input: OfSource & Question, job: Job): Promise<Answer> {
  const { column } = readQuestion(input);
  const { batch, window, command } = await (input.stored
    ? storedWindows(input, job, MAX_ROWS)
    : fromEvents(input, job));
  if (batch.count > MAX_ROWS)
    throw new Refusal(400, `a report has at most ${MAX_ROWS} rows. Choose longer windows, fewer groups or less time.`);
  const rows = rowsOf(batch, (row) => ({
    time: window ? Date.parse(row.text('time')!) : undefined,
    group: input.by ? row.text(input.by) : undefined,
    count: Number(row.text('count')),
    value: row.text(column) === undefined ? undefined : Number(row.text(column)),
  }));
  return { column, window, rows, command, warnings: job.warnings };
}
