import { connectionProblem, isUntrusted } from '../../base/credentials.ts';
import { errorCode, Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import { formatSize, KiB } from '../../base/units.ts';
import { DrivenSink } from '../../delivery/sinks/driven-sink.ts';
import { type Answer, DELIVERED, type Limits, type Retry, type Sender } from '../../delivery/sinks/sender.ts';
import type { Batch } from '../../records/batch.ts';
import { BulkClient, type ClientOptions, describe, type Reply, type Verdict } from './client.ts';
import { type Document, DocumentMaker, type DocumentOptions, INDEX_RULE, isIndexName } from './documents.ts';
import { blamesAll, blamesARecord, causeOf, isBusy, Patience } from './refusals.ts';

const MAX_DOCUMENTS = 10_000;
const SMALL_REQUEST = 256 * KiB;

const isStored = ({ status }: Verdict) => status === 200 || status === 201 || status === 409;
const isTime = (field: string) => field === 'time' || field === '@timestamp';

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
  private readonly patience: Patience;

  constructor(
    private readonly options: ElasticsearchOptions,
    private readonly report: Report,
  ) {
    this.limits = { bytes: options.batchBytes, items: MAX_DOCUMENTS, undelivered: options.batchBytes };
    this.client = new BulkClient(options);
    this.patience = new Patience(options.index.fields.some(isTime));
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
      if (blamesAll(items)) return rejected(items[0]!);
      const stored = documents.filter((_, at) => isStored(items[at]!));
      this.proven ||= stored.length > 0;
      this.patience.answered(stored);
      return items.map((verdict, at) => this.judge(verdict, documents[at]!));
    }
    if (status === 413)
      return { kind: 'too large', why: `${origin} refuses a document of ${formatSize(body.length)} as too large` };
    const problem = `${origin} answers ${status === 200 ? 'without a result for each document' : describe(reply)}`;
    if (blamesARecord(reply)) return rejected(reply);
    if (isBusy(status) || (status !== 200 && causeOf(reply) === 'passing'))
      return { kind: 'retry', why: problem, smaller: large && status === 429 };
    return this.failed(
      { why: `${problem}. ${status === 401 || status === 403 ? 'Check the login' : 'Check --url'}` },
      true,
    );
  }

  private judge(verdict: Verdict, document: Document): Answer {
    const { index, id } = this.options;
    if (verdict.failure_store === 'used')
      return { kind: 'rejected', why: `${document.index} refused it, and has the reason in its failure store` };
    if (verdict.status === 409) this.report.count('already there');
    if (verdict.status === 409 && id)
      this.report.warnOnce('some records have the --id of a document that is there already, and are taken for repeats');
    if (isStored(verdict)) return DELIVERED;
    const cause = causeOf(verdict);
    const mayPass = cause === 'blocked' || cause === 'unclear';
    const setUp = cause === 'pipeline' || (cause === 'index' && index.fields.every(isTime));
    if (mayPass ? this.patience.isOver(document, cause) : cause !== 'passing' && !setUp) return rejected(verdict);
    return this.failed({ why: `${this.client.url.origin} answers ${describe(verdict)}`, routine: true }, setUp);
  }

  /** A fault in the `setUp` is final if nothing has ever been stored. */
  private failed(retry: Omit<Retry, 'kind'>, setUp: boolean): Answer {
    return setUp && !this.proven ? { kind: 'fatal', why: retry.why } : { kind: 'retry', ...retry };
  }
}

/** The id and the value are in the record, and without them one kind of refusal is reported once. */
function rejected(verdict: Verdict): Answer {
  return {
    kind: 'rejected',
    why: describe(verdict).replace(/ in document with id '.*| \(?Preview of field.*| against source: .*/, ''),
  };
}
