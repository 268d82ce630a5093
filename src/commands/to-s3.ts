import { Trouble } from '../base/errors.ts';
import { parseDuration, parseSize, within } from '../base/units.ts';
import { choice, defineCommand, nonEmpty, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, KIND_FLAGS, retryFlags, zoneFlags } from '../cli/flags/common.ts';
import { httpFlags, httpsFlags } from '../cli/flags/network.ts';
import { parseUrl } from '../connectors/http/send/url.ts';
import { COMPRESSIONS, parsePlace } from '../connectors/s3/place.ts';
import { fileSource } from '../input/file-arguments.ts';
import { Template } from '../language/template.ts';

function region(text: string): string {
  if (!/^[a-z\d-]+$/.test(text)) throw new Trouble('expected a region such as eu-west-1');
  return text;
}

export default defineCommand({
  name: 'to-s3',
  kind: 'sink',
  summary: 'archive records in S3, or a store like it',
  description: `
Gathers records into compressed objects of NDJSON. The template gives the start of each key, and the time of writing
and a unique name follow it, so no object is ever replaced. In a field's value, slashes, control characters and leading
dots become _. A record that lacks a field with no fallback goes to the dead-letter file.

Credentials come from where AWS's own tools find them: AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, a profile, a web
identity, or the role of the container or machine. They need only the right to put objects. For a store other than
Amazon's, the machine's role is asked for only if AWS_EC2_METADATA_DISABLED is false. --header sets the likes of
x-amz-server-side-encryption and x-amz-storage-class.`,
  args: [{ name: '<s3://BUCKET/TEMPLATE>', help: 'the bucket, and the start of each key' }, FILES],
  flags: {
    endpoint: value('URL', "a store other than Amazon's, if not in AWS_ENDPOINT_URL or the profile", String),
    region: value('NAME', "the bucket's region", region, { default: 'us-east-1', env: 'AWS_REGION' }),
    value: value('TEMPLATE', 'the line to write (default: the whole record)', (text) => Template.parse(nonEmpty(text))),
    rollSize: value(
      'SIZE',
      'store an object once it has this much, before compression',
      within(parseSize, '1', '512MiB'),
      {
        default: '64MiB',
      },
    ),
    rollAge: value(
      'DURATION',
      'store an object at the latest when it is this old',
      within(parseDuration, '100ms', '1d'),
      {
        default: '1m',
      },
    ),
    compression: choice(COMPRESSIONS, 'how to compress objects', { default: 'gzip' }),
    header: httpFlags.header,
    ...httpsFlags,
    timeout: { ...httpsFlags.timeout, default: '5m' },
    ...deadLetterFlags,
    ...retryFlags,
    ...zoneFlags,
    raw: KIND_FLAGS.sink.raw,
  },
  examples: [
    [
      'Archive whole events, in a folder for each day',
      "logkit tail --once --state s3.state app.log | logkit merge-lines | logkit to-s3 's3://logs/app/{time:%Y/%m/%d}/'",
    ],
  ],
  sections: {
    Limits: `
Objects are gathered in memory. Up to 1,000 may be open, with twice --roll-size in all; past either, all are stored at
once. As much again may wait to be stored, and then it stops reading.`,
    Delivery: `
At least once: a record is confirmed when its object is stored, whole. After a kill, what was not confirmed goes into
new objects, so a record may be in two. A sender that waits for each confirmation, as those of from-http do, would wait
for --roll-age; put logkit buffer before this command.

An outage is retried without end, or for 30 seconds if the input is known to end; --retry-for changes both. A refused
login, certificate or bucket ends the command if nothing has been stored yet.`,
  },
  destination: ({ args }) => args[0],
  async check({ args: [target = ''], flags }) {
    parsePlace(target, '', flags.compression);
    if (flags.endpoint !== undefined) parseUrl('--endpoint', flags.endpoint);
    (await import('../base/credentials.ts')).readTls(flags);
  },
  async build({ args: [target = '', ...files], flags, report }) {
    const place = parsePlace(target, flags.value ? '.log' : '.ndjson', flags.compression);
    const { readTls } = await import('../base/credentials.ts');
    const { parseHeaders, tlsFor } = await import('../connectors/http/send/target.ts');
    const { configuredEndpoint, findCredentials } = await import('../connectors/s3/profile.ts');
    const { Uploader } = await import('../connectors/s3/uploader.ts');
    const { S3Sink } = await import('../connectors/s3/sink.ts');
    const address = flags.endpoint ?? (await configuredEndpoint());
    const endpoint = address === undefined ? undefined : parseUrl('--endpoint', address);
    const tls = endpoint ? tlsFor(endpoint, flags) : readTls(flags);
    const options = { ...flags, ...place, endpoint, tls, headers: parseHeaders(flags.header), zone: flags.tz };
    const sink = new S3Sink(options, new Uploader(options, await findCredentials(endpoint)), report);
    return { source: fileSource(files, { raw: flags.raw, report }), sink };
  },
});
