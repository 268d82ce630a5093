import { Trouble } from '../base/errors.ts';
import { parseDuration, parseSize, within } from '../base/units.ts';
import { choice, defineCommand, list, nonEmpty, type Values, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, KIND_FLAGS, kafkaFlags, retryFlags, zoneFlags } from '../cli/flags/common.ts';
import { fileSource } from '../input/file-arguments.ts';
import { Template } from '../language/template.ts';
import { TimeSettler } from '../reading/time/settler.ts';

const LOOPBACK = /^(?:localhost|127[\d.]+|\[::1\])$/;

const template = (text: string) => Template.parse(nonEmpty(text));

const loginFlags = {
  user: value('NAME', 'log in as this user', nonEmpty, { env: 'LOGKIT_ELASTICSEARCH_USER' }),
  passwordFile: value('FILE', 'where the password is, if not in LOGKIT_ELASTICSEARCH_PASSWORD', nonEmpty),
  apiKeyFile: value('FILE', 'where an encoded API key is, if not in LOGKIT_ELASTICSEARCH_API_KEY', nonEmpty),
};

/** Not a flag's parser, whose complaint would quote any password in it. */
function parseUrl(text: string): URL {
  if (text.includes('@')) throw new Trouble('--url cannot hold a login. Give --user and --password-file.');
  const url = /^https?:\/\/[^?#]+$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) throw new Trouble(`--url ${text}: expected an address such as https://search.example:9200`);
  return url;
}

async function authorization({ user, passwordFile, apiKeyFile }: Values<typeof loginFlags>) {
  const { readSecret } = await import('../base/credentials.ts');
  if (user === undefined && passwordFile === undefined) {
    const key = readSecret('--api-key-file', apiKeyFile, 'LOGKIT_ELASTICSEARCH_API_KEY');
    if (key && !/^[!-~]+$/.test(key)) throw new Trouble('an API key is one line of base64, its "encoded" form');
    return key && `ApiKey ${key}`;
  }
  const password = readSecret('--password-file', passwordFile, 'LOGKIT_ELASTICSEARCH_PASSWORD');
  if (!user || !password)
    throw new Trouble('a login needs --user, and a password in --password-file or LOGKIT_ELASTICSEARCH_PASSWORD');
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

export default defineCommand({
  name: 'to-elasticsearch',
  kind: 'sink',
  summary: 'send records to Elasticsearch or OpenSearch',
  description: `
Creates a document for each record through the bulk API, in an index or a data stream. The document is the record,
file and all, with an @timestamp: the event's own time, read from its message if need be, or else the time of sending.
{time} in --index is that time, and fields in --index are put in lower case.

The _id comes from @id and message, so a record that is sent again adds no document. A record that the server refuses
for good, such as one that does not fit the mapping, goes to the dead-letter file with the reason.

The server takes a dot in a key for a nested field, so app and app.name cannot both be values. --replace-dots _ avoids
that. A key that the server keeps for itself, such as _id or _source, gets another underscore in front.`,
  args: [FILES],
  flags: {
    url: list('URL,...', 'the nodes; the next is tried when one fails', nonEmpty, {
      default: 'http://localhost:9200',
      env: 'LOGKIT_ELASTICSEARCH_URL',
    }),
    index: value('TEMPLATE', 'the index or data stream', template, { default: 'logkit' }),
    id: value('TEMPLATE', 'the _id, if the records have one of their own', template),
    replaceDots: value('TEXT', 'put TEXT for each dot in a key', nonEmpty),
    pipeline: value('NAME', 'an ingest pipeline', nonEmpty),
    batchBytes: value('SIZE', 'the largest request, before compression', within(parseSize, '1KiB', '96MiB'), {
      default: '4MiB',
    }),
    compression: choice(['none', 'gzip'], 'how to compress requests', { default: 'none' }),
    timeout: value('DURATION', 'how long to wait for an answer', within(parseDuration, '100ms', '1d'), {
      default: '90s',
    }),
    ...loginFlags,
    tlsCa: { ...kafkaFlags.tlsCa, help: 'for https, trust the PEM certificates in FILE' },
    tlsCert: kafkaFlags.tlsCert,
    tlsKey: kafkaFlags.tlsKey,
    ...deadLetterFlags,
    ...retryFlags,
    ...zoneFlags,
    raw: KIND_FLAGS.sink.raw,
  },
  examples: [
    [
      'Index whole events, in an index for each day',
      "logkit tail --once --state es.state app.log | logkit merge-lines | logkit to-elasticsearch --index 'app-{time:%Y.%m.%d}'",
    ],
  ],
  sections: {
    Limits: `
One request is under way at a time, of up to --batch-bytes and 10,000 documents, and about half as much waits. A
request that is too large (413) is halved, and only a document that is too large alone is set aside.`,
    Delivery: `
At least once, and one document for each event that has an @id. An _id is unique only within an index, so a repeat
can still land beside its original after a rollover, or in a dated index if the event has no time of its own.

Each document is judged alone. Those turned away by a busy or full cluster are retried, as is an outage: without
end, or for 30 seconds if the input is known to end; --retry-for changes both. A refused login, certificate or index
ends the command if nothing has been stored yet.

A closed or write-blocked index is waited for as long as nothing else could be sent. While other indices take records,
its own are set aside after 20 seconds. In a dated index, events over a day old are set aside after 2 seconds then, and
after 20 in any case. A record that an ingest pipeline fails on, or that lands in a failure store, is set aside at once.
So is, after 5 seconds, one that meets an internal error while its index takes others.`,
  },
  destination: ({ flags }) => flags.index.source,
  async build({ args, flags, report }) {
    const urls = flags.url.map(parseUrl);
    if (urls.length === 0) throw new Trouble('--url is empty. Is a shell variable unset?');
    const { readTls } = await import('../base/credentials.ts');
    const { ElasticsearchSink } = await import('../connectors/elasticsearch/sink.ts');
    const tls = readTls(flags);
    if (tls && urls.some(({ protocol }) => protocol !== 'https:'))
      throw new Trouble('the --tls flags need an https --url');
    const options = { ...flags, urls, tls, zone: flags.tz, compress: flags.compression === 'gzip' };
    const login = await authorization(flags);
    const exposed = login && urls.find(({ protocol, hostname }) => protocol === 'http:' && !LOOPBACK.test(hostname));
    if (exposed) report.warn(`the login goes to ${exposed.host} unencrypted. Use an https --url.`);
    const sink = new ElasticsearchSink({ ...options, authorization: login }, report);
    return {
      source: fileSource(args, { raw: flags.raw, report }),
      stages: [new TimeSettler({ zone: flags.tz })],
      sink,
    };
  },
});
