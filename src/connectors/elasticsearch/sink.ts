import { connectionProblem, isUntrusted } from '../../base/credentials.ts';
import { errorCode, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatSize, KiB } from '../../base/units.ts';
import { DrivenSink } from '../../delivery/sinks/driven-sink.ts';
import { type Answer, DELIVERED, type Limits, type Retry, type Sender } from '../../delivery/sinks/sender.ts';
import type { Batch } from '../../records/batch.ts';
import { BulkClient, type ClientOptions, describe, type Reply, type Verdict } from './client.ts';
import { type Document, DocumentMaker, type DocumentOptions, INDEX_RULE, isIndexName } from './documents.ts';

const MAX_DOCUMENTS = 10_000;
const SMALL_REQUEST = 256 * KiB;
/** Refusals that look final, but that an operator will lift: a full disk, a closed index, too many shards. */
const PASSING = /^\d+ (cluster_block_exception|index_closed_exception|validation_exception: .*shards open)/;
/** Refusals that are about the index or the pipeline, whatever the document. */
const NOT_THE_DOCUMENT = /^(401|403|404)|^\d+ invalid_index_name_exception|no write index/;
const NO_PIPELINE = /^400 illegal_argument_exception: pipeline with id \[.*\] does not exist/;

const isStored = ({ status }: Verdict) => status === 200 || status === 201 || status === 409;
const isBusy = (status: number) => status === 408 || status === 429 || status >= 500;

export interface ElasticsearchOptions extends ClientOptions, DocumentOptions {
  /** The most bytes in a request, before compression. */
  batchBytes: number;
  deadLetter?: string | undefined;
  retryFor?: number | undefined;
}

/** Creates a document for each record. A document that is there already counts as delivered. */
export class ElasticsearchSink extends DrivenSink<Document> {
  private readonly maker: DocumentMaker;

  constructor(options: ElasticsearchOptions, report: Report) {
    const { fixed } = options.index;
    if (fixed !== undefined && !isIndexName(fixed)) throw new Trouble(`--index '${fixed}': ${INDEX_RULE}`);
    super(new BulkSender(options, report), { ...options, command: 'to-elasticsearch' }, report);
    this.maker = new DocumentMaker(options, report, (record, why) => this.driver.setAside(record, why));
  }

  write(batch: Batch): Promise<void> {
    return this.driver.post([[undefined, this.maker.make(batch)]], batch.bytes.length);
  }
}

class BulkSender implements Sender<Document> {
  readonly limits: Limits;
  private readonly client: BulkClient;
  /** Once a document has been stored, the set-up is right, and any refusal of it is an outage. */
  private proven = false;

  constructor(
    private readonly options: ElasticsearchOptions,
    private readonly report: Report,
  ) {
    this.limits = { bytes: options.batchBytes, items: MAX_DOCUMENTS, undelivered: options.batchBytes };
    this.client = new BulkClient(options);
  }

  sizeOf = ({ lines }: Document) => lines.length;
  recordOf = ({ record }: Document) => record;
  beforeRetry = async () => this.client.moveOn();
  close = () => this.client.close();

  async send(documents: Document[]): Promise<Answer | Answer[]> {
    const body = Buffer.concat(documents.map(({ lines }) => lines));
    const large = body.length > SMALL_REQUEST;
    const { origin } = this.client.url;
    let reply: Reply;
    try {
      reply = await this.client.post(body);
    } catch (error) {
      // This is how a proxy's 413 looks when it hangs up before the body is sent.
      const smaller = large && ['EPIPE', 'ECONNRESET'].includes(errorCode(error) ?? '');
      return this.failed({ why: `cannot reach ${origin}: ${connectionProblem(error)}`, smaller }, isUntrusted(error));
    }
    const { status, items } = reply;
    if (items?.length === documents.length) {
      this.proven ||= items.some(isStored);
      return items.map((verdict) => this.judge(verdict));
    }
    if (status === 413)
      return { kind: 'too large', why: `${origin} refuses a document of ${formatSize(body.length)} as too large` };
    const problem = `${origin} answers ${status === 200 ? 'without a result for each document' : describe(reply)}`;
    if (isBusy(status)) return { kind: 'retry', why: problem, smaller: large && status === 429 };
    return this.failed(
      { why: `${problem}. ${status === 401 || status === 403 ? 'Check the login' : 'Check --url'}` },
      true,
    );
  }

  private judge(verdict: Verdict): Answer {
    if (verdict.status === 409) this.report.count('already there');
    if (isStored(verdict)) return DELIVERED;
    const fixed = this.options.index.fields.every((field) => field === 'time' || field === '@timestamp');
    const words = describe(verdict);
    const passing = isBusy(verdict.status) || PASSING.test(words);
    if (passing || (fixed && NOT_THE_DOCUMENT.test(words)) || NO_PIPELINE.test(words))
      return this.failed({ why: `${this.client.url.origin} answers ${words}`, routine: true }, !passing);
    // The id and the value are in the record, and without them one kind of refusal is reported once.
    return { kind: 'rejected', why: words.replace(/ in document with id '.*| \(?Preview of field.*/, '') };
  }

  /** A fault in the `setUp` is final if nothing has ever been stored. */
  private failed(retry: Omit<Retry, 'kind'>, setUp: boolean): Answer {
    return setUp && !this.proven ? { kind: 'fatal', why: retry.why } : { kind: 'retry', ...retry };
  }
}
