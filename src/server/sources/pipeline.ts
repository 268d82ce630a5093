// Reading a source's files, topic or port into the store, and trying that out.
import { reason } from '../../base/errors.ts';
import { Zone } from '../../base/zone.ts';
import { openTail, TAIL_DEFAULTS } from '../../connectors/files/follow/tail.ts';
import type { Source as Reader, Sink, Stage } from '../../delivery/contracts.ts';
import type { HealthRecord } from '../../delivery/health/record.ts';
import { runPipeline } from '../../delivery/runner.ts';
import { RecordStages } from '../../input/record-stages.ts';
import { Selector } from '../../language/filter/selector.ts';
import { Event } from '../../reading/event.ts';
import { mergeStages } from '../../reading/events/stages.ts';
import { StoreSink } from '../../store/sink.ts';
import { FilterStage } from '../../transforms/filter.ts';
import { maskStage } from '../../transforms/masks.ts';
import { ParseStage } from '../../transforms/parse.ts';
import type { SavedSource } from '../data.ts';
import { describe } from '../search/events.ts';
import type { LogEvent, Preview, SourceSpec } from '../shapes.ts';
import type { Job } from '../workers/job.ts';
import { checkSource, groupOf, listens, readSettings, stateOf } from './settings.ts';

const PREVIEW = { events: 20, ms: 15_000 };

/** Without `saved` it reads what is there, and leaves no trace. */
async function readerOf(spec: SourceSpec, saved: SavedSource | undefined, job: Job): Promise<Reader> {
  const { settings, report } = job;
  const { kind, from, exclude } = spec;
  const once = !saved;
  if (saved && listens(saved)) return (await import('./listeners.ts')).listenerOf(saved, job);
  const skips = saved?.newOnly;
  if (kind === 'kafka') {
    const { topicReader } = await import('./topics.ts');
    const group = saved && groupOf(saved);
    return topicReader(settings.kafka, { topics: [from], group, once, from: skips ? 'end' : 'beginning' }, report);
  }
  const excludes = exclude?.trim() ? [exclude.trim()] : [];
  const wanted = { folder: '/', globs: [from], regexes: [], excludes, allowed: settings.allowed };
  const { encoding } = readSettings(spec);
  const state = saved && stateOf(saved, settings.data);
  return openTail({ ...TAIL_DEFAULTS, wanted, once, encoding, state, lastLines: skips ? 0 : undefined }, report);
}

/**
 * As `merge-lines | parse | replace --mask | filter` would. Only the lines of files are merged unasked, and fields are
 * written out only if a search could not find them.
 */
function stagesOf(spec: SourceSpec, { report }: Job): Stage[] {
  const { merging, parsing, zone, masks, expression } = readSettings(spec);
  const merges = merging.pattern || merging.presets.length > 0 || spec.kind === 'files';
  const reading = { ...parsing, zone: Zone.local };
  return [
    ...(merges ? mergeStages(merging, report) : []),
    new RecordStages({ ...reading, report, events: true, zoneOf: zone ? () => zone : undefined }, {}),
    ...(parsing ? [new ParseStage({ ...reading, keepRaw: true }, report)] : []),
    ...(masks.length > 0 ? [maskStage(masks, [], report)] : []),
    ...(expression ? [new FilterStage(new Selector({ expression }, report), {}, report)] : []),
  ];
}

/** What a running source tells the server, as a piece of JSON. */
export interface News {
  warning?: string;
  record?: HealthRecord;
}

export async function readSource(saved: SavedSource, job: Job): Promise<void> {
  const { settings, store, report, signal } = job;
  const tell = (news: News) => job.tell(JSON.stringify(news));
  job.onWarning((warning) => tell({ warning }));
  checkSource(saved, settings);
  const stages = stagesOf(saved, job);
  const sink = new StoreSink(
    store,
    { source: saved.name, zone: Zone.local, retain: readSettings(saved).retain },
    report,
  );
  await runPipeline(
    { input: await readerOf(saved, saved, job), stages, sink },
    { report, stop: signal, onHealth: (record) => tell({ record }) },
  );
}

export async function preview(spec: SourceSpec, job: Job): Promise<Preview> {
  const { report, warnings } = job;
  const events: LogEvent[] = [];
  const enough = new AbortController();
  const { retain = Number.POSITIVE_INFINITY } = readSettings(spec);
  const cursor = new Event({ zone: Zone.local }, report);
  const sink: Sink = {
    write(batch) {
      for (cursor.open(batch); events.length < PREVIEW.events && cursor.next(); ) {
        const time = cursor.time();
        if (time === undefined)
          report.warnOnce('some events have no time that can be read, and get the time of reading');
        else if (time < Date.now() - retain)
          report.warnOnce(`events older than ${spec.retain}, as here, would be deleted as soon as they are stored`);
        events.push(describe(cursor, time ?? Date.now(), `${events.length}`));
      }
      if (events.length === PREVIEW.events) enough.abort();
    },
    flush: async () => {},
  };
  const timer = setTimeout(() => enough.abort(), PREVIEW.ms);
  try {
    const pipeline = { input: await readerOf(spec, undefined, job), stages: stagesOf(spec, job), sink };
    await runPipeline(pipeline, { report, stop: AbortSignal.any([job.signal, enough.signal]) });
  } catch (error) {
    // Files and topics that are not there yet can still be waited for.
    if (events.length < PREVIEW.events) report.warn(reason(error));
  } finally {
    clearTimeout(timer);
  }
  return { events, warnings };
}
