// Where objects go, and what they are called.
import { randomBytes } from 'node:crypto';
import { Trouble } from '../../base/errors.ts';
import { Template } from '../../language/template.ts';

export const COMPRESSIONS = ['gzip', 'zstd', 'none'] as const;
export type Compression = (typeof COMPRESSIONS)[number];

const SUFFIXES = { gzip: '.gz', zstd: '.zst', none: '' };
/** A key has up to 1,024 bytes, and its last part is ours. */
export const MAX_PREFIX = 960;

export interface Place {
  bucket: string;
  /** The start of each key. */
  prefix: Template;
  extension: string;
}

/** An extension at the end of the template moves to the end of the key. `usual` is for a template without one. */
export function parsePlace(text: string, usual: string, compression: Compression): Place {
  const [, bucket, path = '', extension = usual, suffix] =
    /^s3:\/\/([a-z\d][\w.-]{1,254})(?:\/(.*?)(\.(?:ndjson|jsonl?|log|txt|csv))?(\.gz|\.zst)?)?$/is.exec(text) ?? [];
  if (!bucket) throw new Trouble("expected s3://BUCKET/TEMPLATE, such as 's3://logs/app/{time:%Y/%m/%d}/'");
  if (suffix && suffix !== SUFFIXES[compression])
    throw new Trouble(`the template ends in ${suffix}, but --compression is ${compression}`);
  if (/(^|\/)\.\.?\//.test(path)) throw new Trouble('a key cannot have . or .. as a folder');
  const prefix = Template.parse(/(^|[/_-])$/.test(path) ? path : `${path}-`);
  return { bucket, prefix, extension: extension + SUFFIXES[compression] };
}

/** Gives names that sort by the time of writing, and that no other writer gives. */
export function keyMaker(extension: string): (prefix: string) => string {
  const run = randomBytes(6).toString('hex');
  let count = 0;
  return (prefix) => {
    const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
    return `${prefix}${time}-${run}-${String(count++).padStart(6, '0')}${extension}`;
  };
}
