// The syslog, netcat and HTTP sources.
import { formatAddress } from '../../connectors/listening/address.ts';
import type { Component } from './config.ts';
import { header, type Translate } from './flow.ts';
import { pemFlags } from './kafka.ts';
import { operands, option, type Step, step } from './shell.ts';

/** The parts of a syslog header, under their names in `keepFields`. */
const SYSLOG_HEADER = {
  priority: '<\\d{1,3}>',
  version: '(?:\\d )?',
  timestamp: '(?:\\d{4}-\\S+|-|\\w{3} [ \\d]?\\d [\\d:]{8}) ',
  hostname: '[\\w.@-]+ ',
};
const SPLIT_PRIORITY =
  'const found = /^<(\\d{1,3})>/.exec(r.message); if (found) { r.Facility = String(found[1] >> 3); r.Severity = String(found[1] & 7) }';

/** The flags that say where to listen. `scheme` leads each address. */
function listenFlags(source: Component, hostKey: string, scheme: string, secure: boolean): string[] {
  const host = source.get(hostKey) ?? '0.0.0.0';
  const ports = source.need('ports', 'port').split(/\s+/);
  if (!/^(\w[\w.-]*|[\da-f:]+)$/i.test(host) || !ports.every((port) => /^\d{1,5}$/.test(port) && Number(port) < 65_536))
    source.refuse(`${hostKey} and port are no address`);
  const open = !secure && !/^(localhost|127\..*|::1)$/.test(host);
  if (open) source.note('as with Flume, whoever can reach its port can add events');
  source.get('keystore', 'keystore-password', 'keystore-type', 'keystorePassword');
  source.needless('exclude-protocols include-protocols exclude-cipher-suites include-cipher-suites excludeProtocols');
  return [
    ...option('listen', ports.map((port) => scheme + formatAddress({ host, port: Number(port) })).join()),
    ...(open ? ['--open'] : []),
    ...pemFlags(source, false, secure),
  ];
}

/** Flume moves the header out of the body, but for the parts that `keepFields` names. */
function headerRemoval(source: Component): Step[] {
  const setting = source.get('keepFields')?.toLowerCase() ?? 'none';
  if (setting === 'all' || setting === 'true') return [];
  const kept = setting.split(/\s+/).filter((name) => name !== 'none' && name !== 'false');
  if (!kept.every((name) => Object.hasOwn(SYSLOG_HEADER, name))) source.refuse('keepFields names an unknown field');
  const parts = Object.entries(SYSLOG_HEADER).map(([name, part]) => (kept.includes(name) ? `(${part})` : part));
  const groups = [...new Set(kept)].map((_, at) => `$${at + 1}`).join('');
  // Of a message with no time and host, only the priority goes.
  const pattern = `^${parts[0]}(?:${parts.slice(1).join('')})?`;
  return [step('replace', '--own-fields', operands(pattern, groups))];
}

export const syslog =
  (protocol: 'tcp' | 'udp'): Translate =>
  (source, flow) => {
    const secure = protocol === 'tcp' && source.flag('ssl', false);
    const peerKey = source.get('clientIPHeader');
    source.needless('eventSize batchSize readBufferSize numProcessors');
    source.note('a long message is not cut short, and the sender is in the header peer');
    for (const name of ['host', 'timestamp', 'Facility', 'Severity']) flow.headers.add(name);
    const listen = listenFlags(source, 'host', `${secure ? 'tls' : protocol}://`, secure);
    const sets = [
      'host={host|}',
      'timestamp={time:%s%L|}',
      ...(peerKey ? [`${header(source, flow, peerKey)}={peer}`] : []),
    ];
    return [
      step('from-syslog', listen, option('encoding', source.get('charset.default'))),
      step(
        'annotate',
        sets.flatMap((each) => option('set', each)),
      ),
      step('map', option('eval', SPLIT_PRIORITY)),
      ...headerRemoval(source),
    ];
  };

export const netcat =
  (protocol: 'tcp' | 'udp'): Translate =>
  (source, flow) => {
    const peerKey = source.get('remoteAddress');
    source.needless('max-line-length');
    source.note('an empty line is no event, and a long one is not refused');
    if (protocol === 'tcp' && source.flag('ack-every-event', true))
      source.note('it does not answer OK to each line; a sender that waits for that should post to logkit from-http');
    return [
      step(
        'from-syslog',
        listenFlags(source, 'bind', `${protocol}://`, false),
        option('encoding', source.get('encoding')),
      ),
      ...(peerKey ? [step('annotate', option('set', `${header(source, flow, peerKey)}={peer}`))] : []),
    ];
  };

export const http: Translate = (source, flow) => {
  const secure = [source.flag('ssl', false), source.flag('enableSSL', false)].includes(true);
  flow.foreign = true;
  source.onlyUsual(
    'handler',
    'org.apache.flume.source.http.JSONHandler',
    'Without --flume-events it takes lines and JSON.',
  );
  source.needless(
    source
      .keys()
      .filter((key) => /^(QueuedThreadPool|HttpConfiguration|SslContextFactory|ServerConnector)\./.test(key))
      .join(' '),
  );
  return [step('from-http', listenFlags(source, 'bind', '', secure), '--flume-events')];
};
