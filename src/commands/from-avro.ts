import { parseSize, within } from '../base/units.ts';
import { choice, defineCommand, value } from '../cli/declaration.ts';
import { stateFlags } from '../cli/flags/common.ts';
import { listenerTls, listenerTlsFlags } from '../cli/flags/network.ts';
import { COMPRESSIONS } from '../connectors/avro/protocol.ts';
import { parseEncoding } from '../connectors/files/line-cutter.ts';
import { parseAddress } from '../connectors/listening/address.ts';

export default defineCommand({
  name: 'from-avro',
  kind: 'source',
  summary: "take events from Flume's Avro sinks and clients",
  description: `
Listens as Flume's Avro source does, and writes a record for each event. The body is its message, and each header is a
field. An event with no @id header gains an @id that is new each time it is sent.

It listens on this machine only, unless --listen names another address, such as 0.0.0.0:41414. Whoever can connect can
add records; --tls-ca admits only senders with a certificate. Compression and TLS must be set alike on both sides.

With both, --compression deflate suits Flume 1.11, and deflate-in-tls suits Flume up to 1.9.`,
  flags: {
    listen: value('HOST:PORT', 'where to listen; a port alone is on 127.0.0.1', parseAddress, {
      default: '127.0.0.1:41414',
    }),
    compression: choice(COMPRESSIONS, "the senders' compression-type", { default: 'none' }),
    ...listenerTlsFlags,
    encoding: value('NAME', 'the encoding of the bodies, such as gbk or latin1', parseEncoding, { default: 'utf-8' }),
    maxFrame: value('SIZE', 'the largest call, uncompressed', within(parseSize, '1KiB', '256MiB'), {
      default: '32MiB',
    }),
    noConfirm: stateFlags.noConfirm,
  },
  examples: [['Collect from hosts that keep Flume', 'logkit from-avro --listen 41414 | logkit to-kafka']],
  sections: {
    Limits: `
A call may hold --max-frame bytes and 100,000 events, and the calls of all senders four times as many bytes. Past
that, or after a minute of silence inside a call, the connection is dropped with a message, and the sender tries again.
There may be 4,096 connections. Bytes that are not valid in the encoding become U+FFFD and are reported.`,
    Delivery: `
At least once: a call is answered OK only when the last command of the pipeline has confirmed its events. Flume waits
for each answer, so a larger batch-size there gives more speed. It sends again after 20 seconds without one; put
logkit buffer next to answer through an outage.`,
  },
  check: async ({ flags }) => void (await listenerTls(flags)),
  async build({ flags, report }) {
    const { AvroSource } = await import('../connectors/avro/source.ts');
    const options = { ...flags, tls: await listenerTls(flags) };
    return { source: await AvroSource.open(options, report) };
  },
});
