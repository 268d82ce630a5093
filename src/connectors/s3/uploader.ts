import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import aws4 from 'aws4';
import { connectionProblem, isUntrusted } from '../../base/credentials.ts';
import { reason } from '../../base/errors.ts';
import { type Answer, DELIVERED, type Limits, type Sender } from '../../delivery/sinks/sender.ts';
import { type ClientOptions, gistOf, HttpClient, type Reply } from '../http/send/client.ts';
import { loadPacker } from '../kafka/packers.ts';
import type { Compression } from './place.ts';
import type { Credentials } from './profile.ts';

const UPLOADS_AT_ONCE = 4;
const TYPES = { gzip: 'application/gzip', zstd: 'application/zstd', none: 'text/plain; charset=utf-8' };
/** Refusals that come with a status of 4xx, and still pass. */
const PASSING = /RequestTimeout|OperationAborted|BadDigest|IncompleteBody|SlowDown/;

export interface UploadOptions extends ClientOptions {
  bucket: string;
  /** For a store other than Amazon's. */
  endpoint: URL | undefined;
  region: string;
  headers: Record<string, string>;
  compression: Compression;
  rollSize: number;
}

export interface S3Object {
  readonly size: number;
  /** Its lines, until they have been packed into its body. */
  lines: Buffer[];
  body?: Buffer;
}

/** Puts each object with one request, so that it is there whole or not at all. A second try has the same key. */
export class Uploader implements Sender<S3Object, string> {
  readonly limits: Limits;
  private readonly client: HttpClient;
  private region: string;
  /** Once an object has been stored, the set-up is right, and any refusal of it is an outage. */
  private proven = false;
  private packer: ReturnType<typeof loadPacker> | undefined;

  constructor(
    private readonly options: UploadOptions,
    private readonly credentials: Credentials,
  ) {
    this.limits = { bytes: 2 ** 31, items: 1, undelivered: 2 * options.rollSize, atOnce: UPLOADS_AT_ONCE };
    this.client = new HttpClient(options);
    this.region = options.region;
  }

  sizeOf = ({ size }: S3Object) => size;
  close = () => this.client.close();

  async send(objects: S3Object[], key: string): Promise<Answer> {
    const object = objects[0]!;
    object.body ??= await this.pack(Buffer.concat(object.lines.splice(0)));
    const { region } = this;
    const url = this.urlOf(key);
    const keys = await this.credentials().catch(reason);
    if (typeof keys === 'string') return { kind: 'retry', why: `cannot renew the credentials: ${keys}` };
    const headers = {
      'content-type': TYPES[this.options.compression],
      // A bucket with Object Lock insists on it.
      'content-md5': createHash('md5').update(object.body).digest('base64'),
      ...this.options.headers,
    };
    const request = { service: 's3', region, method: 'PUT', host: url.host, path: url.pathname, headers };
    try {
      const signed = aws4.sign({ ...request, body: object.body }, keys);
      return this.judge(
        await this.client.request('PUT', url, signed.headers as typeof headers, object.body),
        url,
        region,
      );
    } catch (error) {
      return this.failed(`cannot reach ${url.origin}: ${connectionProblem(error)}`, isUntrusted(error));
    }
  }

  private async pack(lines: Buffer): Promise<Buffer> {
    if (this.options.compression === 'gzip') return promisify(gzip)(lines, { level: 5, chunkSize: 2 ** 18 });
    this.packer ??= loadPacker(this.options.compression);
    return (await this.packer)?.pack(lines) ?? lines;
  }

  private urlOf(key: string): URL {
    const { bucket, endpoint } = this.options;
    const encoded = (text: string) => `%${text.charCodeAt(0).toString(16).toUpperCase()}`;
    const path = encodeURIComponent(Buffer.from(key).toString())
      .replace(/[!'()*]/g, encoded)
      .replaceAll('%2F', '/');
    if (endpoint) return new URL(`${endpoint.origin}${endpoint.pathname.replace(/\/*$/, '')}/${bucket}/${path}`);
    const host = `s3.${this.region}.amazonaws.com${this.region.startsWith('cn-') ? '.cn' : ''}`;
    // Amazon's certificate covers only a bucket whose name is one plain label.
    return new URL(
      /^[a-z\d-]+$/.test(bucket) ? `https://${bucket}.${host}/${path}` : `https://${host}/${bucket}/${path}`,
    );
  }

  private judge({ status, headers, body }: Reply, url: URL, region: string): Answer {
    // Any web server may answer 200, but only a store names what it has stored.
    if (status === 200 && headers.etag) {
      this.proven = true;
      return DELIVERED;
    }
    const named = (tag: string) => new RegExp(`<${tag}>([^<]*)`).exec(body.toString())?.[1];
    const words = gistOf([named('Code'), named('Message')].filter(Boolean).join(': ') || body.toString());
    const why = `${url.origin} answers ${status} for the bucket ${this.options.bucket}: ${words.replace(/\.$/, '')}`;
    const home = String(headers['x-amz-bucket-region'] ?? named('Region') ?? region);
    if (home !== region && /^[a-z\d-]+$/.test(home)) {
      this.region = home;
      return { kind: 'retry', why, routine: true };
    }
    const passing = status >= 500 || status === 408 || status === 429 || PASSING.test(words);
    const advice =
      status === 403 ? 'the credentials, the clock, and the right to put objects' : 'the bucket and --endpoint';
    return this.failed(passing ? why : `${why}. Check ${advice}`, !passing);
  }

  private failed(why: string, setUp: boolean): Answer {
    return { kind: setUp && !this.proven ? 'fatal' : 'retry', why };
  }
}
