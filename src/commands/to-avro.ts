import { parseCount, parseDuration, within } from '../base/units.ts';
import { choice, defineCommand, value } from '../cli/declaration.ts';
import { kafkaFlags, retryFlags } from '../cli/flags/common.ts';
import { COMPRESSIONS, MAX_EVENTS } from '../connectors/avro/protocol.ts';
import { parseAddress } from '../connectors/listening/address.ts';

const { tls, tlsCa, tlsCert, tlsKey } = kafkaFlags;

export default defineCommand({
  name: 'to-avro',
  kind: 'sink',
  summary: "send records to Flume's Avro source, or to from-avro",
  description: `
Sends each record as a Flume event. Its message is the body, and its other fields are the headers, as text. A record
with no message goes whole, as the body.

Of several collectors it uses the first that works, and goes back to an earlier one when that works again. With
--mode balance they take turns. Compression and TLS must be set alike on both sides.

With both, --compression deflate suits Flume 1.11, and deflate-in-tls suits Flume up to 1.9.`,
  args: [{ name: '<HOST:PORT...>', help: 'the collectors' }],
  flags: {
    mode: choice(['failover', 'balance'], 'how to use several collectors', { default: 'failover' }),
    batchSize: value(
      'N',
      "the most events in a call; no more than the transactionCapacity of Flume's channel",
      within(parseCount, '1', `${MAX_EVENTS}`),
      { default: '100' },
    ),
    timeout: value('DURATION', 'how long to wait for an answer', within(parseDuration, '100ms', '1d'), {
      default: '20s',
    }),
    compression: choice(COMPRESSIONS, "the collectors' compression-type", { default: 'none' }),
    ...{ tls, tlsCa, tlsCert, tlsKey },
    ...retryFlags,
  },
  examples: [
    [
      'Send to a collector, with the name of this host',
      'logkit tail --once --state avro.state app.log | logkit annotate-host | logkit to-avro 127.0.0.1:41414',
    ],
  ],
  sections: {
    Limits: `
One call is under way at a time, so records keep their order. A call holds up to 4 MiB, or one event. About 2 MiB of
records wait; past that it stops reading. When a collector refuses a call, the next is half as large.`,
    Delivery: `
At least once: a record is confirmed when a collector has answered OK. An outage is named at once and retried without
end, or for 30 seconds if the input is known to end; --retry-for changes both. A certificate that is not trusted ends
the command at its start.`,
  },
  async build({ args, flags, report }) {
    const [{ readTls }, { AvroSink }] = await Promise.all([
      import('../base/credentials.ts'),
      import('../connectors/avro/sink.ts'),
    ]);
    const secure = readTls(flags) ?? (flags.tls ? {} : undefined);
    const options = {
      ...flags,
      addresses: args.map(parseAddress),
      tls: secure,
    };
    return { sink: new AvroSink(options, report) };
  },
});
