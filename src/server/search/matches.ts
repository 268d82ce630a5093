// The events that a search asks for. Every answer on the search page is made from these.
import { nearest } from '../../base/nearest.ts';
import { unheard } from '../../base/report.ts';
import { adviceFor } from '../../language/filter/reading-back.ts';
import { allOf, fieldsOf } from '../../language/filter/syntax.ts';
import { TagStage } from '../../questions/patterns/tag-stage.ts';
import { Event } from '../../reading/event.ts';
import { eventsOf, only } from '../../store/search/found.ts';
import { type Found, type Query, search, sourceNames } from '../../store/search/search.ts';
import type { Scope, Search } from '../shapes.ts';
import type { Job, OfSource } from '../workers/job.ts';
import { amongOf, readScope } from './question.ts';

/** Mined patterns are kept for a while, so that the next page of one's events does not mine them again. */
const MINED = { most: 4, ms: 60_000 };
const SAMPLED = 1000;

const mined = new Map<string, TagStage>();

export const queryOf = (input: OfSource & Scope) => ({ ...readScope(input), sources: [input.source] });

async function taggerOf(among: OfSource & Scope, { store, report, signal }: Job): Promise<TagStage> {
  const key = JSON.stringify(among);
  const known = mined.get(key);
  if (known) return known;
  const query = queryOf(among);
  const tagger = new TagStage({ zone: query.zone }, unheard());
  for await (const found of search(store, query, report, signal)) tagger.learn(eventsOf(found));
  if (mined.size < MINED.most) {
    mined.set(key, tagger);
    setTimeout(() => mined.delete(key), MINED.ms).unref();
  }
  return tagger;
}

/**
 * `more` changes the query; its `limit` is only a hint. No filter can tell a pattern's events from those of a like one,
 * so they are tagged as `patterns --tag` does it.
 */
export async function* matches(input: OfSource & Search, job: Job, more: Query = {}): AsyncGenerator<Found> {
  const { store, report, signal } = job;
  const query = { ...queryOf(input), ...more };
  if (!input.pattern) return yield* search(store, query, report, signal);

  const among = { ...amongOf(input), source: input.source };
  const tagger = await taggerOf(among, job);
  const outer = readScope(among);
  const range = {
    since: Math.max(outer.range.since, query.range!.since),
    until: Math.min(outer.range.until, query.range!.until),
  };
  if (range.since >= range.until) return;
  const expression = allOf([outer.expression, query.expression].flatMap((term) => term ?? []));
  const event = new Event(outer, report);
  for await (const found of search(store, { ...query, range, expression, limit: undefined }, report, signal)) {
    event.open(tagger.push(eventsOf(found)));
    const kept = only(found, () => event.next() && event.text('pattern_id') === input.pattern);
    if (!kept.batch.isEmpty) yield kept;
  }
}

/** Says what may explain an empty answer. The store skips what cannot match, so a search itself may see no event. */
export async function explainEmpty(input: OfSource & Scope, job: Job): Promise<void> {
  const { store, report, signal, warnings } = job;
  const { expression, ...query } = queryOf(input);
  if (!(await sourceNames(store)).includes(input.source)) report.warn(`nothing has been stored in ${input.source} yet`);
  if (!expression || warnings.length > 0) return;
  const names = new Set<string>();
  let unseen = fieldsOf(expression);
  const event = new Event(query, unheard());
  for await (const found of search(store, { ...query, limit: unseen.length && SAMPLED }, report, signal)) {
    for (event.open(eventsOf(found)); unseen.length > 0 && event.next(); ) {
      unseen = unseen.filter((field) => event.text(field) === undefined);
      for (const name of event.keys()) names.add(name);
    }
  }
  for (const field of names.size > 0 ? unseen : []) {
    const near = nearest(field, names);
    report.warn(
      `the newest events have no field '${field}'.${near.length ? ` Did you mean ${near.join(' or ')}?` : ''}`,
    );
  }
  const advice = adviceFor(expression);
  if (advice) report.warn(advice);
}
