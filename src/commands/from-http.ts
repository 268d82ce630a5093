import { Trouble } from '../base/errors.ts';
import { parseSize, within } from '../base/units.ts';
import { defineCommand, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { stateFlags } from '../cli/flags/common.ts';
import { listenerFlags, listenerTls } from '../cli/flags/network.ts';
import { allowedAddress, parseAddress } from '../connectors/listening/address.ts';

export default defineCommand({
  name: 'from-http',
  kind: 'source',
  summary: 'take records over HTTP: text, JSON, OTLP or bulk requests',
  description: `
Takes records that are posted to these paths, plain or with gzip:

    /          lines of text, NDJSON, a JSON array or one JSON object
    /v1/logs   OpenTelemetry's OTLP, as protobuf or JSON
    /_bulk     Elasticsearch's bulk API

A JSON object stays as it is. A line of text gains the sender's address as peer, and an @id. An OTLP entry gives time,
level, message, trace_id, span_id and logger, and a field for each of its own and its resource's attributes. A bulk
document gains its index, and its _id as @id. GET /health answers while it runs.

It listens on this machine only, unless --listen names another address. That needs a token, TLS or --open. A sender
gives the token as a bearer token, or as the password of any user. Without TLS, the network can read it.`,
  flags: {
    listen: value('HOST:PORT', 'where to listen; a port alone is on 127.0.0.1', parseAddress, {
      default: '127.0.0.1:4318',
    }),
    tokenFile: value('FILE', 'where the token that senders must give is, if not in LOGKIT_LISTEN_TOKEN', nonEmpty),
    ...listenerFlags,
    maxBody: value('SIZE', 'the largest body, packed or unpacked', within(parseSize, '1KiB', '100MiB'), {
      default: '32MiB',
    }),
    flumeEvents: toggle("take JSON arrays of headers and body on any path, as Flume's HTTP source does"),
    noConfirm: stateFlags.noConfirm,
  },
  examples: [['Keep what applications post', 'logkit from-http --listen 4318 | logkit to-file posted.ndjson']],
  sections: {
    Limits: `
A request may hold --max-body bytes, 250,000 records of up to 15 MiB each, and four million JSON objects and lists, or
protobuf fields. Past that it gets status 413, and none of it is taken. The requests that wait may hold four times
--max-body, and there may be 4,096 connections; past either, a new one gets 503. A sender has 30 seconds for its headers
and two minutes for a request, or gets 408. It may be idle for two minutes between requests.`,
    Delivery: `
At least once: a request is answered with 200 only when the last command of the pipeline has confirmed its records. A
sender that gets 503, or no answer, should send it again. Put logkit buffer next to answer through an outage.`,
  },
  async check({ flags }) {
    const token = (await import('../base/credentials.ts')).readSecret(
      '--token-file',
      flags.tokenFile,
      'LOGKIT_LISTEN_TOKEN',
    );
    const tls = await listenerTls(flags);
    await allowedAddress(flags.listen, !!(flags.open || tls || token), 'Give --token-file or --tls-cert');
  },
  async build({ flags, report }) {
    const { readSecret } = await import('../base/credentials.ts');
    const { openHttpSource } = await import('../connectors/http/receive/source.ts');
    const token = readSecret('--token-file', flags.tokenFile, 'LOGKIT_LISTEN_TOKEN');
    if (flags.tokenFile && !token) throw new Trouble(`--token-file ${flags.tokenFile} is empty`);
    return { source: await openHttpSource({ ...flags, token, tls: await listenerTls(flags) }, report) };
  },
});
