import { toNumber } from '../../base/number.ts';
import { MiB } from '../../base/units.ts';
import type { Stage } from '../../delivery/contracts.ts';
import { patternsStage } from '../../questions/patterns/stage.ts';
import { statsStage } from '../../questions/stats/stage.ts';
import { Batch } from '../../records/batch.ts';
import { LogRecord } from '../../records/record.ts';
import { eventsOf } from '../../store/search/found.ts';
import { type Query, search } from '../../store/search/search.ts';
import { Refusal } from '../refusal.ts';
import { explainEmpty, queryOf } from '../search/matches.ts';
import { commandLine, queryLine, readQuestion } from '../search/question.ts';
import type { Answer, Patterns, Question, Scope } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { edge } from './histogram.ts';
import { storedWindows } from './spark-windows.ts';

const MAX_PATTERNS = 200;
export const MAX_ROWS = 50_000;
export const MAX_MEMORY = 256 * MiB;

export function checkRows(count: number): void {
  if (count > MAX_ROWS)
    throw new Refusal(400, `a report has at most ${MAX_ROWS} rows. Choose longer windows, fewer groups or less time.`);
}

/** The end of a range as an instant. One that is open ends now, or after its newest event if that is later. */
export async function endOf(query: Query, job: Job): Promise<number> {
  const { until } = query.range!;
  if (Number.isFinite(until)) return until;
  const now = Date.now();
  return ((await edge({ ...query, range: { since: now, until } }, 'newest', job)) ?? now) + 1;
}

export async function summed(query: Query, stage: Stage, { store, report, signal }: Job): Promise<Batch> {
  for await (const found of search(store, query, report, signal)) {
    report.count('in', found.batch.count);
    stage.push(eventsOf(found));
  }
  return stage.end?.({ keeps: () => false }) ?? Batch.empty;
}

export function rowsOf<Row>(batch: Batch, read: (record: LogRecord) => Row): Row[] {
  const rows = [];
  for (const record = new LogRecord(batch); record.next(); ) rows.push(read(record));
  return rows;
}

export async function patterns(input: OfSource & Scope, job: Job): Promise<Patterns> {
  const query = queryOf(input);
  const { range } = query;
  range.until = await endOf(query, job);
  const among = new URLSearchParams(input.q ? { q: input.q } : {});
  for (const [name, time] of Object.entries(range))
    if (Number.isFinite(time)) among.set(name, new Date(time).toISOString());
  const batch = await summed(query, patternsStage({ top: MAX_PATTERNS, zone: query.zone }, job.report), job);
  if (batch.isEmpty) await explainEmpty(input, job);
  return {
    among: String(among),
    total: job.report.counts.get('in')!,
    patterns: rowsOf(batch, (row) => ({
      pattern: row.text('pattern') ?? '',
      pattern_id: row.text('pattern_id')!,
      count: Number(row.text('count')),
      example: row.text('example')?.slice(0, 500) ?? '',
    })),
    command: `${queryLine(job.settings.store, input.source, input)} | ${commandLine('patterns', { top: MAX_PATTERNS })}`,
    warnings: job.warnings,
  };
}

export function statsLine(input: OfSource & Question, job: Job): string {
  const { stats } = readQuestion(input);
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
  return `${queryLine(job.settings.store, source, input, { 'oldest-first': !!window })} | ${commandLine('stats', flags)}`;
}

async function fromEvents(input: OfSource & Question, job: Job) {
  const { search, stats } = readQuestion(input);
  const stage = statsStage({ ...stats, zone: search.zone, maxMemory: MAX_MEMORY }, job.report);
  return {
    window: stats.window && input.window,
    batch: await summed({ ...search, sources: [input.source], order: stats.window ? 'oldest' : 'newest' }, stage, job),
    command: statsLine(input, job),
  };
}

export async function stats(input: OfSource & Question, job: Job): Promise<Answer> {
  const { column } = readQuestion(input);
  const { batch, window, command } = await (input.stored
    ? storedWindows(input, job, MAX_ROWS)
    : fromEvents(input, job));
  checkRows(batch.count);
  const rows = rowsOf(batch, (row) => ({
    time: window ? Date.parse(row.text('time')!) : undefined,
    group: input.by ? row.text(input.by) : undefined,
    count: Number(row.text('count')),
    value: toNumber(row.text(column) ?? ''),
  }));
  return { column, window, rows, command, warnings: job.warnings };
}
