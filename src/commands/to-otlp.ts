import { parseSize, within } from '../base/units.ts';
import { choice, defineCommand, pair, repeated, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, KIND_FLAGS, retryFlags, zoneFlags } from '../cli/flags/common.ts';
import { httpFlags } from '../cli/flags/network.ts';
import { fileSource } from '../input/file-arguments.ts';
import { Template } from '../language/template.ts';
import { TimeSettler } from '../reading/time/settler.ts';

function attribute(text: string) {
  const [name, content] = pair(text);
  return [name, Template.parse(content)] as const;
}

export default defineCommand({
  name: 'to-otlp',
  kind: 'sink',
  summary: "send records by OpenTelemetry's protocol, to a collector or a vendor",
  description: `
Sends each event as a log entry, by OTLP over HTTP in protobuf. /v1/logs is added to --url unless that ends in /logs.

The event's time, level, message, trace_id and span_id go to their places in the entry, read from its text if need be.
Its other fields become attributes, with their types. A record with no message is also its own body. The resource's
service.name comes from the field service or program, and its host.name from host or hostname, unless --resource gives
them.`,
  args: [FILES],
  flags: {
    url: value('URL', 'the receiver', String, { default: 'http://localhost:4318', env: 'OTEL_EXPORTER_OTLP_ENDPOINT' }),
    resource: repeated('NAME=TEMPLATE', 'an attribute of the resource', attribute),
    batchBytes: value('SIZE', 'how much of the input goes into a request', within(parseSize, '1', '16MiB'), {
      default: '1MiB',
    }),
    compression: choice(['none', 'gzip'], 'how to compress requests', { default: 'gzip' }),
    ...httpFlags,
    ...deadLetterFlags,
    ...retryFlags,
    ...zoneFlags,
    raw: KIND_FLAGS.sink.raw,
  },
  examples: [
    [
      'Ship whole events to a collector',
      'logkit tail --once --state otlp.state app.log | logkit merge-lines | logkit to-otlp --url http://127.0.0.1:4318 --resource service.name=payments',
    ],
  ],
  sections: {
    Limits: `
One request is under way at a time, of up to 10,000 entries. A value that is nested over 12 deep, or a whole number
beyond 64 bits, goes as text.`,
    Delivery: `
At least once: a record is confirmed when its request gets a status of 2xx. A receiver that takes only part of a request
does not say which part, so all of that request goes to the dead-letter file.

An outage, a status of 429 or 5xx and a Retry-After of up to a minute are waited out: without end, or for 30
seconds if the input is known to end; --retry-for changes both. A request that gets 400, 409, 413 or 422 is halved until
the record at fault is found, and that goes to the dead-letter file. A refused login, certificate or path ends the
command if nothing has been delivered yet.`,
  },
  destination: ({ flags }) => (URL.canParse(flags.url ?? '') ? new URL(flags.url!).host : undefined),
  async build({ args, flags, report }) {
    const { httpTarget } = await import('../connectors/http/send/target.ts');
    const { OtlpSink } = await import('../connectors/otlp/sink.ts');
    const options = { ...flags, ...httpTarget(flags), zone: flags.tz, compress: flags.compression === 'gzip' };
    return {
      source: fileSource(args, { raw: flags.raw, report }),
      stages: [new TimeSettler({ zone: flags.tz })],
      sink: new OtlpSink(options, report),
    };
  },
});
