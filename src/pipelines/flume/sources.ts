import { formatAddress } from '../../connectors/listening/address.ts';
import type { Component } from './config.ts';
import { spooldir, taildir } from './file-sources.ts';
import { byType, type Flow } from './flow.ts';
import { kafkaSource, pemFlags } from './kafka.ts';
import { http, netcat, syslog } from './network-sources.ts';
import { option, quote, type Step, step, toggled } from './shell.ts';

const ADVICE = [
  [/thrift/, 'Have its senders use Avro, and listen with logkit from-avro.'],
  [
    /./,
    'Keep a Flume agent for it, with an Avro sink that sends to logkit from-avro, or run a program with logkit exec.',
  ],
] as const;

/** The address and the compression of an Avro source or sink. */
export function avroBasics(component: Component, hostKey: string): [address: string, compression: string[]] {
  const [host, port] = [component.need(hostKey), component.count('port', 0)];
  if (port < 1 || port > 65_535 || !/^(\w[\w.-]*|[\da-f:]+)$/i.test(host))
    component.refuse(`${hostKey} and port are no address`);
  const compression = component.choose('compression-type', 'none', { none: undefined, deflate: 'deflate' });
  if (compression && component.flag('ssl', false))
    component.note('if the other side is Flume 1.9 or older, give --compression deflate-in-tls');
  return [formatAddress({ host, port }), option('compression', compression)];
}

function avro(source: Component, flow: Flow): Step[] {
  const [address, compression] = avroBasics(source, 'bind');
  const secure = source.flag('ssl', false);
  flow.foreign = true;
  source.get('keystore', 'keystore-password', 'keystore-type');
  source.needless('threads exclude-protocols');
  return [step('from-avro', option('listen', address), compression, pemFlags(source, false, secure))];
}

function exec(source: Component): Step[] {
  const command = source.need('command');
  const shell = source.get('shell');
  const words = shell ? [...shell.split(/\s+/), command] : command.split(/\s+/);
  const restart = source.flag('restart', false);
  const delay = source.count('restartThrottle', 10_000);
  source.onlyUsual('charset', 'UTF-8', 'Put iconv behind the command.');
  source.needless('batchSize batchTimeout logStdErr');
  if (/^\S*tail /.test(command)) source.note('logkit tail --state in its place would lose nothing at a restart');
  const restarting = [
    ...toggled('restart', restart),
    ...option('restart-delay', restart && `${Math.min(Math.max(10, delay), 86_400_000)}ms`),
  ];
  return [step('exec', '--raw', restarting, `-- ${words.map(quote).join(' ')}`)];
}

const SOURCES = {
  'taildir taildirsource': taildir,
  'spooldir spooldirectorysource': spooldir,
  'exec execsource': exec,
  'avro avrosource': avro,
  kafkasource: kafkaSource,
  'syslogtcp syslogtcpsource multiport_syslogtcp multiportsyslogtcpsource': syslog('tcp'),
  'syslogudp syslogudpsource': syslog('udp'),
  'netcat netcatsource': netcat('tcp'),
  'netcatudp netcatudpsource': netcat('udp'),
  'http httpsource': http,
};

export function sourceSteps(flow: Flow): Step[] {
  const steps = byType(SOURCES, flow.source, flow);
  if (!steps) flow.source.refuseWhole(ADVICE);
  return steps ?? [['false']];
}
