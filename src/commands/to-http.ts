import { Trouble } from '../base/errors.ts';
import { parseSize, within } from '../base/units.ts';
import { choice, defineCommand, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, KIND_FLAGS, retryFlags, zoneFlags } from '../cli/flags/common.ts';
import { httpFlags } from '../cli/flags/network.ts';
import { fileSource } from '../input/file-arguments.ts';

export default defineCommand({
  name: 'to-http',
  kind: 'sink',
  summary: 'send records to an HTTP server or a webhook',
  description: `
Posts records in batches of NDJSON, as from-http takes them. With --body it makes a request for each record instead.

A --body that is JSON is written as it is, with no doubled braces. Inside a string, a {field} is escaped, so that log
text stays text. Outside one, it stands for the field's JSON value. Any other body is sent as plain text, unless a
--header gives its Content-Type; fields are escaped for forms, XML and HTML too. A body of one field alone is sent as it
is. A record that lacks a field with no fallback goes to the dead-letter file.

A webhook's path is often its secret, so messages name only its host. LOGKIT_HTTP_URL and --header @FILE keep secrets
out of the list of processes.`,
  args: [FILES],
  flags: {
    url: value('URL', 'where to send', String, { env: 'LOGKIT_HTTP_URL' }),
    body: value('TEMPLATE', 'send each record by itself, in this body', nonEmpty),
    array: toggle('send each batch as a JSON array'),
    method: choice(['post', 'put'], 'the method of the requests', { default: 'post' }),
    batchBytes: value('SIZE', 'the largest batch, before compression', within(parseSize, '1', '96MiB'), {
      default: '1MiB',
    }),
    compression: choice(['none', 'gzip'], 'how to compress requests', { default: 'none' }),
    ...httpFlags,
    ...deadLetterFlags,
    ...retryFlags,
    ...zoneFlags,
    raw: KIND_FLAGS.sink.raw,
  },
  examples: [
    [
      'Ship to a collector that runs from-http',
      'logkit tail --once --state http.state app.log | logkit to-http --url http://127.0.0.1:4318 --compression gzip',
    ],
    [
      'Tell a chat of each error',
      `logkit filter 'level>=ERROR' app.log | logkit to-http --url "$WEBHOOK" --body '{"text":"{level}: {message}"}'`,
    ],
  ],
  sections: {
    Limits: `
One request is under way at a time, which keeps the records in order, and about as much waits. Redirects are not
followed.`,
    Delivery: `
At least once: a record is confirmed when its request gets a status of 2xx.

An outage, a status of 429 or 5xx and a Retry-After of up to a minute are waited out: without end, or for 30
seconds if the input is known to end; --retry-for changes both. A request that gets 400, 409, 413 or 422 is halved until
the record at fault is found, and that goes to the dead-letter file. A refused login, certificate or path ends the
command if nothing has been delivered yet.`,
  },
  destination: ({ flags }) => (URL.canParse(flags.url ?? '') ? new URL(flags.url!).host : undefined),
  async build({ args, flags, report }) {
    if (flags.body && flags.array) throw new Trouble('--array is for batches, and --body sends each record by itself');
    const { httpTarget } = await import('../connectors/http/send/target.ts');
    const { BodyTemplate } = await import('../connectors/http/send/body-template.ts');
    const { BatchSink, TemplateSink } = await import('../connectors/http/send/sinks.ts');
    const options = { ...flags, ...httpTarget(flags), zone: flags.tz, compress: flags.compression === 'gzip' };
    const body = flags.body && new BodyTemplate(flags.body, options.headers['content-type']);
    const sink = body ? new TemplateSink({ ...options, body }, report) : new BatchSink(options, report);
    return { source: fileSource(args, { raw: flags.raw, report }), sink };
  },
});
