import { setTimeout as sleep } from 'node:timers/promises';
import { connectionProblem, isUntrusted } from '../../base/credentials.ts';
import { errorCode, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatSize, KiB } from '../../base/units.ts';
import type { Sink } from '../../delivery/contracts.ts';
import { DeadLetters } from '../../delivery/sinks/dead-letters.ts';
import { Courier, requestEnd } from '../../delivery/sinks/driver.ts';
import { Outage } from '../../delivery/sinks/outage.ts';
import type { Batch } from '../../records/batch.ts';
import { type Answer, BulkClient, type ClientOptions, describe, type Verdict } from './client.ts';
import { type Document, DocumentMaker, type DocumentOptions, INDEX_RULE, isIndexName } from './documents.ts';

const MAX_DOCUMENTS = 10_000;
/** After this many requests in a row have been taken, a size that was halved is doubled again. */
const REQUESTS_TO_GROW = 200;
const SMALL_REQUEST = 256 * KiB;
/** Refusals that look final, but that an operator will lift: a full disk, a closed index, too many shards. */
const PASSING = /^\d+ (cluster_block_exception|index_closed_exception|validation_exception: .*shards open)/;
/** Refusals that are about the index or the pipeline, whatever the document. */
const NOT_THE_DOCUMENT = /^(401|403|404)|^\d+ invalid_index_name_exception|no write index/;
const NO_PIPELINE = /^400 illegal_argument_exception: pipeline with id \[.*\] does not exist/;

const isBusy = (status: number) => status === 408 || status === 429 || status >= 500;

export interface ElasticsearchOptions extends ClientOptions, DocumentOptions {
  /** The most bytes in a request, before compression. */
  batchBytes: number;
  deadLetter?: string | undefined;
  retryFor?: number | undefined;
}

/** Creates a document for each record. A document that is there already counts as delivered. */
export class ElasticsearchSink implements Sink {
  readonly remote = true;
  readonly bound: () => void;
  private readonly client: BulkClient;
  private readonly maker: DocumentMaker;
  private readonly courier: Courier<Document>;
  private readonly outage: Outage;
  private readonly dead: DeadLetters;
  private readonly closing = new AbortController();
  private requestBytes: number;
  private requestsTaken = 0;
  /** Once a document has been stored, the set-up is right, and any refusal of it is an outage. */
  private proven = false;

  constructor(
    private readonly options: ElasticsearchOptions,
    private readonly report: Report,
  ) {
    const { fixed } = options.index;
    if (fixed !== undefined && !isIndexName(fixed)) throw new Trouble(`--index '${fixed}': ${INDEX_RULE}`);
    this.client = new BulkClient(options);
    this.dead = new DeadLetters(options.deadLetter, 'to-elasticsearch', report);
    this.maker = new DocumentMaker(options, report, (record, why) => this.dead.add(record, why));
    this.courier = new Courier(options.batchBytes / 2, (documents) => this.deliver(documents));
    this.outage = new Outage(report, options.retryFor);
    this.bound = this.outage.bound;
    this.requestBytes = options.batchBytes;
  }

  write(batch: Batch): Promise<void> {
    return this.courier.post(this.maker.make(batch), batch.bytes.length);
  }

  async flush(): Promise<void> {
    await this.courier.flush();
    await this.dead.sync();
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.client.close();
    await this.dead.close();
  }

  private async deliver(documents: Document[]): Promise<void> {
    for (let from = 0; from < documents.length; ) {
      const end = requestEnd(documents, from, MAX_DOCUMENTS, this.requestBytes);
      const again = await this.send(documents.slice(from, end));
      from = end - again.length;
      for (const [at, document] of again.entries()) documents[from + at] = document;
    }
  }

  /** Returns the documents to send again, after any wait that is due. */
  private async send(documents: Document[]): Promise<Document[]> {
    const body = Buffer.concat(documents.map(({ lines }) => lines));
    const { origin } = this.client.url;
    let answer: Answer;
    try {
      answer = await this.client.post(body);
    } catch (error) {
      this.closing.signal.throwIfAborted();
      // This is how a proxy's 413 looks when it hangs up before the body is sent.
      if (['EPIPE', 'ECONNRESET'].includes(errorCode(error) ?? '') && body.length > SMALL_REQUEST) this.halve(body);
      await this.failed(`cannot reach ${origin}: ${connectionProblem(error)}`, isUntrusted(error));
      return documents;
    }
    const { status, items } = answer;
    if (items?.length === documents.length) return this.judge(documents, items);
    if (status === 413 && documents.length === 1) {
      this.dead.add(documents[0]!.record, `${origin} refuses a document of ${formatSize(body.length)} as too large`);
      return [];
    }
    if (status === 413 || (status === 429 && body.length > SMALL_REQUEST)) this.halve(body);
    if (status === 413) return documents;
    const advice = status === 401 || status === 403 ? 'Check the login' : 'Check --url';
    const problem = `${origin} answers ${status === 200 ? 'without a result for each document' : describe(answer)}`;
    await this.failed(isBusy(status) ? problem : `${problem}. ${advice}`, !isBusy(status));
    return documents;
  }

  private async judge(documents: Document[], verdicts: Verdict[]): Promise<Document[]> {
    const fixed = this.options.index.fields.every((field) => field === 'time' || field === '@timestamp');
    let problem = { words: '', setUp: false };
    const again = documents.filter(({ record }, at) => {
      const { status } = verdicts[at]!;
      if (status === 409) this.report.count('already there');
      if (status === 409 || status === 200 || status === 201) {
        this.proven = true;
        return false;
      }
      const words = describe(verdicts[at]!);
      const passing = isBusy(status) || PASSING.test(words);
      if (passing || (fixed && NOT_THE_DOCUMENT.test(words)) || NO_PIPELINE.test(words)) {
        problem = { words, setUp: !passing };
        return true;
      }
      // The id and the value are in the record, and without them one kind of refusal is reported once.
      this.dead.add(record, words.replace(/ in document with id '.*| \(?Preview of field.*/, ''));
      return false;
    });
    if (again.length < documents.length) this.outage.succeeded();
    if (again.length > 0) await this.failed(`${this.client.url.origin} answers ${problem.words}`, problem.setUp, true);
    else if (++this.requestsTaken % REQUESTS_TO_GROW === 0)
      this.requestBytes = Math.min(this.options.batchBytes, 2 * this.requestBytes);
    return again;
  }

  private halve(body: Buffer): void {
    this.requestBytes = Math.ceil(body.length / 2);
    this.requestsTaken = 0;
  }

  /** Waits for the next try. A fault in the `setUp` is final if nothing has ever been stored. */
  private async failed(problem: string, setUp: boolean, routine = false): Promise<void> {
    if (setUp && !this.proven) throw new Trouble(problem);
    this.client.moveOn();
    await sleep(this.outage.failed(problem, routine), undefined, { signal: this.closing.signal });
  }
}
