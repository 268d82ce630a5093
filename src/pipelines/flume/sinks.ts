import { posix } from 'node:path';
import { MAX_EVENTS } from '../../connectors/avro/protocol.ts';
import type { Component } from './config.ts';
import { byType, type Flow, plainTemplate, templateOf } from './flow.ts';
import { kafkaSink, pemFlags } from './kafka.ts';
import { fileName, operands, option, type Step, step, toggled } from './shell.ts';
import { avroBasics } from './sources.ts';

const ADVICE = [
  [
    /elasticsearch/,
    'Use logkit to-elasticsearch, which speaks HTTP (port 9200) and lays its documents out as records.',
  ],
  [/hbase/, 'logkit to-store --store hbase://HOST:PORT keeps events in HBase, in a layout of its own.'],
  [/solr/, 'logkit parse and map do what morphlines do; logkit to-elasticsearch or to-store makes events searchable.'],
  [
    /./,
    'Keep a Flume agent for it, with an Avro source that logkit to-avro sends to, or feed a program with logkit to-exec.',
  ],
] as const;

function avro(sink: Component): Step[] {
  const [address, compression] = avroBasics(sink, 'hostname');
  const secure = sink.flag('ssl', false);
  const trusts = !!sink.get('truststore', 'truststore-password', 'truststore-type');
  const size = Math.max(1, Math.min(sink.count('batch-size', 100), MAX_EVENTS));
  const timeout = sink.count('request-timeout', 20_000);
  sink.onlyUsual('trust-all-certs', 'false', "Give the collector's certificate with --tls-ca.");
  sink.needless('connect-timeout reset-connection-interval compression-level maxIoWorkers exclude-protocols');
  sink.note('events also have the headers @id and, if they come from a file, its path');
  if (secure) sink.note("the collector's certificate must name its host, which Flume did not check");
  return [
    step(
      'to-avro',
      option('batch-size', size !== 100 && size),
      option('timeout', timeout !== 20_000 && `${Math.min(Math.max(1000, timeout), 86_400_000)}ms`),
      compression,
      toggled('tls', secure),
      pemFlags(sink, secure && trusts, false),
      operands(address),
    ),
  ];
}

function fileRoll(sink: Component, flow: Flow): Step[] {
  const seconds = Math.min(sink.count('sink.rollInterval', 30), 300_000_000);
  const name = `${sink.get('sink.pathManager.prefix') ?? ''}${fileName(flow.source.name)}.${sink.get('sink.pathManager.extension') ?? 'log'}`;
  const path = posix.join(sink.need('sink.directory'), name);
  sink.onlyUsual('sink.serializer', 'text', 'Give to-file another --value.');
  sink.onlyUsual('sink.serializer.appendNewline', 'true', 'Each event is a line.');
  sink.needless('sink.batchSize batchSize sink.pathManager');
  sink.note(`it writes ${path}${seconds > 0 ? ', and a rolled file has its time added to that name' : ''}`);
  return [
    step(
      'to-file',
      option('value', '{message}'),
      option('roll-age', seconds > 0 && `${seconds}s`),
      operands(plainTemplate(path)),
    ),
  ];
}

function hdfs(sink: Component, flow: Flow): Step[] {
  const path = templateOf(sink, sink.get('hdfs.path') ?? '').replace(/^\w+:\/\/[^/]*/, '');
  const stamps =
    path.includes('{timestamp') && (sink.flag('hdfs.useLocalTimeStamp', false) || !flow.headers.has('timestamp'));
  const files = `${stamps ? 'logkit annotate --timestamp timestamp | ' : ''}logkit to-file '${path}/events.log' --value '{message}'`;
  sink.refuseWhole([[/./, `Write with ${files} and copy with hdfs dfs -put, or keep Flume behind logkit to-avro.`]]);
  return [['false']];
}

function http(sink: Component): Step[] {
  const url = sink.need('endpoint');
  const headers = [
    `Content-Type: ${sink.get('contentTypeHeader') ?? 'text/plain'}`,
    `Accept: ${sink.get('acceptHeader') ?? 'text/plain'}`,
  ];
  const reactions = sink.keys().filter((key) => /^(default)?(backoff|rollback|incrementMetrics)(\.|$)/i.test(key));
  sink.needless(`connectTimeout requestTimeout ${reactions.join(' ')}`);
  sink.note('an event that the server refuses for good goes to a dead-letter file, and other failures are retried');
  return [
    step(
      'to-http',
      option('url', url),
      option('body', '{message}'),
      headers.flatMap((each) => option('header', each)),
    ),
  ];
}

function logger(sink: Component): Step[] {
  sink.needless('maxBytesToLog');
  return [step('format')];
}

function discard(sink: Component): Step[] {
  sink.needless('batchSize');
  return [step('format', '> /dev/null')];
}

const SINKS = {
  kafkasink: kafkaSink,
  'avro avrosink': avro,
  'file_roll rollingfilesink': fileRoll,
  'hdfs hdfseventsink': hdfs,
  'http httpsink': http,
  'logger loggersink': logger,
  'null nullsink': discard,
};

export function sinkSteps(sink: Component, flow: Flow): Step[] {
  const steps = byType(SINKS, sink, flow);
  if (!steps) sink.refuseWhole(ADVICE);
  return steps ?? [['false']];
}
