// What a refusal is about. The status alone does not say: a passing condition can come as 400, and a bad record as 500.
import { DURATION_UNITS } from '../../base/units.ts';
import { describe, type Verdict } from './client.ts';
import type { Document } from './documents.ts';

export type Cause =
  /** It will pass, or an operator will lift it, and no other record would fare better. */
  | 'passing'
  /** This record will never be taken. */
  | 'record'
  /** The index is closed or takes no writes, for a while or for good. */
  | 'blocked'
  /** The index cannot be used at all, or not with this login. */
  | 'index'
  | 'pipeline'
  /** An internal error that could be the record's or the server's. */
  | 'unclear';

const SHARD_LIMIT = /shards open/;
/** Blocks 5 and 8 are an index's `read_only` and `write` settings. A full disk is 12. */
const BLOCKED = /^\d+ (index_closed_exception|cluster_block_exception.*FORBIDDEN\/[458]\/)/;
const NOT_THE_DOCUMENT = /^(401|403|404)|^\d+ invalid_index_name_exception|no write index/;
const NO_PIPELINE = /^400 illegal_argument_exception: pipeline with id \[.*\] does not exist/;
const OF_A_PROCESSOR = /^500 (fail_processor_exception|find_match|script_exception|ingest_processor_exception)/;
const OF_THE_SERVER = /^500 \S*(node|transport|shard|engine|translog|closed|i_?o_|timeout|interrupted|circuit|memory)/;
const UNREADABLE = /^\d+ (parse|x_content_parse|json_parse|stream_constraints|not_x_content)_exception/;
/** Complaints about a whole request that no choice of records would end. */
const OF_THE_REQUEST = /unrecognized parameter|no handler|content-type|media.type|pipeline with id|explicit index/i;

export const isBusy = (status: number): boolean => status === 408 || status === 429 || status >= 500;

export function causeOf(verdict: Verdict): Cause {
  const { status, error } = verdict;
  const words = describe(verdict);
  if (BLOCKED.test(words)) return 'blocked';
  if (status === 500 && !OF_THE_SERVER.test(words))
    return OF_A_PROCESSOR.test(words) || (typeof error === 'object' && error.header?.processor_type)
      ? 'record'
      : 'unclear';
  if (isBusy(status) || /^\d+ cluster_block_exception/.test(words)) return 'passing';
  if (/^\d+ (validation|illegal_argument)_exception/.test(words) && SHARD_LIMIT.test(words)) return 'passing';
  return NO_PIPELINE.test(words) ? 'pipeline' : NOT_THE_DOCUMENT.test(words) ? 'index' : 'record';
}

/** Whether the server has turned a whole request down for one of its records. A proxy's page has no type. */
export function blamesARecord(reply: Verdict): boolean {
  const isTheServer = typeof reply.error === 'object' && reply.error?.type !== undefined;
  return reply.status === 400 && isTheServer && causeOf(reply) === 'record' && !OF_THE_REQUEST.test(describe(reply));
}

/** Whether every record has been given the blame for one. OpenSearch does that if a pipeline cannot read a record. */
export function blamesAll(items: readonly Verdict[]): boolean {
  const words = describe(items[0]!);
  return items.length > 1 && UNREADABLE.test(words) && items.every((item) => describe(item) === words);
}

/** How long a refusal that may or may not pass is retried, once it is known to hold other records up. */
const PATIENCE_MS = { blocked: 20_000, blockedAndOld: 2000, unclear: 5000 };
const MAX_INDICES = 10_000;

/**
 * Tells an outage from a refusal for good where the server does not. In an outage everything is refused, and waiting
 * costs nothing. A refusal that lasts while other records are taken is treated as final, so that those can go on.
 */
export class Patience {
  private readonly blockedSince = new Map<string, number>();
  private readonly failingSince = new WeakMap<Document, number>();
  /** When a document was last stored, in any index and in each. */
  private storedAt = -1;
  private readonly storedAtIn = new Map<string, number>();
  private now = 0;

  /** `dated` says that the index depends on the event's time. */
  constructor(private readonly dated: boolean) {}

  /** Call for each answer, before asking about its refusals. */
  answered(stored: readonly Document[]): void {
    this.now = performance.now();
    if (this.storedAtIn.size + this.blockedSince.size > MAX_INDICES) {
      this.storedAtIn.clear();
      this.blockedSince.clear();
    }
    for (const { index } of stored) {
      this.storedAt = this.now;
      this.storedAtIn.set(index, this.now);
      this.blockedSince.delete(index);
    }
  }

  isOver(document: Document, cause: 'blocked' | 'unclear'): boolean {
    const { now } = this;
    if (cause === 'unclear') {
      const since = this.failingSince.get(document) ?? now;
      this.failingSince.set(document, since);
      return now - since >= PATIENCE_MS.unclear && (this.storedAtIn.get(document.index) ?? -1) >= since;
    }
    const since = this.blockedSince.get(document.index) ?? now;
    this.blockedSince.set(document.index, since);
    // An index of past days is blocked when it is put to rest, and then stays so.
    if (this.dated && Date.parse(document.time) < Date.now() - DURATION_UNITS.d)
      return now - since >= (this.storedAt >= since ? PATIENCE_MS.blockedAndOld : PATIENCE_MS.blocked);
    return now - since >= PATIENCE_MS.blocked && this.storedAt >= since;
  }
}
