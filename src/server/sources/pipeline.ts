// Reading a source's files or topic into the store, trying that out, and seeing how far behind it is.
import { existsSync } from 'node:fs';
import { reason } from '../../base/errors.ts';
import { Zone } from '../../base/zone.ts';
import { tailStatus } from '../../connectors/files/follow/status.ts';
import { openTail, TAIL_DEFAULTS } from '../../connectors/files/follow/tail.ts';
import type { Source as Reader, Sink, Stage } from '../../delivery/contracts.ts';
import { runPipeline } from '../../delivery/runner.ts';
import { RecordStages } from '../../input/record-stages.ts';
import { Selector } from '../../language/filter/selector.ts';
import { Event } from '../../reading/event.ts';
import { mergeStages } from '../../reading/events/stages.ts';
import { sourceNames } from '../../store/search/search.ts';
import { StoreSink } from '../../store/sink.ts';
import type { SourceInfo } from '../../store/store.ts';
import { FilterStage } from '../../transforms/filter.ts';
import type { SavedIntake } from '../data.ts';
import { describe } from '../search/events.ts';
import type { Intake, LogEvent, Preview } from '../shapes.ts';
import type { Job } from '../workers/job.ts';
import { checkIntake, groupOf, readTreatment, stateOf } from './settings.ts';

const PREVIEW = { events: 20, ms: 15_000 };

/** Without `saved` it reads what is there, and leaves no trace. */
async function readerOf({ kind, from }: Intake, saved: SavedIntake | undefined, job: Job): Promise<Reader> {
  const { settings, report } = job;
  const once = !saved;
  if (kind === 'kafka') {
    const { topicReader } = await import('./topics.ts');
    return topicReader({ settings: settings.kafka, topics: [from], group: saved && groupOf(saved), once }, report);
  }
  const wanted = { folder: '/', globs: [from], regexes: [], excludes: [], allowed: settings.allowed };
  return openTail({ ...TAIL_DEFAULTS, wanted, once, state: saved && stateOf(saved, settings.data) }, report);
}

/** A topic's records are taken to be whole events, unless there is a pattern. */
function stagesOf(intake: Intake, { report }: Job): Stage[] {
  const { pattern, expression } = readTreatment(intake);
  return [
    ...(pattern || intake.kind === 'files' ? mergeStages({ pattern }, report) : []),
    new RecordStages({ report, events: true }, {}),
    ...(expression ? [new FilterStage(new Selector({ expression }, report), {}, report)] : []),
  ];
}

export async function intake(saved: SavedIntake, job: Job): Promise<void> {
  const { settings, store, report, signal } = job;
  job.relayWarnings();
  checkIntake(saved, settings);
  const stages = stagesOf(saved, job);
  const sink = new StoreSink(
    store,
    { source: saved.name, zone: Zone.local, retain: readTreatment(saved).retain },
    report,
  );
  await runPipeline({ input: await readerOf(saved, saved, job), stages, sink }, { report, stop: signal });
}

export async function preview(intake: Intake, job: Job): Promise<Preview> {
  const { report, warnings } = job;
  const events: LogEvent[] = [];
  const enough = new AbortController();
  const cursor = new Event({ zone: Zone.local }, report);
  const sink: Sink = {
    write(batch) {
      for (cursor.open(batch); events.length < PREVIEW.events && cursor.next(); ) {
        const time = cursor.time();
        if (time === undefined)
          report.warnOnce('some events have no time that can be read, and get the time of reading');
        events.push(describe(cursor, time ?? Date.now(), `${events.length}`));
      }
      if (events.length === PREVIEW.events) enough.abort();
    },
    flush: async () => {},
  };
  const timer = setTimeout(() => enough.abort(), PREVIEW.ms);
  try {
    const pipeline = { input: await readerOf(intake, undefined, job), stages: stagesOf(intake, job), sink };
    await runPipeline(pipeline, { report, stop: AbortSignal.any([job.signal, enough.signal]) });
  } catch (error) {
    // Files and topics that are not there yet can still be waited for.
    if (events.length < PREVIEW.events) report.warn(reason(error));
  } finally {
    clearTimeout(timer);
  }
  return { events, warnings };
}

async function lagOf(saved: SavedIntake, { settings, report }: Job): Promise<number | undefined> {
  if (saved.kind === 'kafka') return (await import('./topics.ts')).topicLag(settings.kafka, saved.from, groupOf(saved));
  const state = stateOf(saved, settings.data);
  if (!existsSync(state)) return undefined;
  checkIntake(saved, settings);
  return (await tailStatus(state, report)).files.reduce((sum, { lag }) => sum + lag, 0);
}

/** The sources of the store. With `detail` they have their volumes, and each of `intakes` its lag if it can be told. */
export async function sources({ detail, intakes }: { detail: boolean; intakes: SavedIntake[] }, job: Job) {
  const { store } = job;
  const stored: SourceInfo[] = detail ? await store.sources() : (await sourceNames(store)).map((name) => ({ name }));
  // Whatever keeps a lag from being known also stops the reading, and is said there.
  const lags = await Promise.all(
    intakes.map((saved) => (detail ? lagOf(saved, job).catch(() => undefined) : undefined)),
  );
  return { stored, lags };
}
