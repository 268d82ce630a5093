// An Apache Flume agent, with the Taildir source and the Kafka sink, on loopback.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { daemon, freePorts, jars, java } from './toolbox.js';

const VERSION = '1.11.0';

export const defaults = { port: 41414 };
export const fetch = () =>
  jars(`flume-${VERSION}`, [
    `org.apache.flume:flume-ng-node:${VERSION}`,
    `org.apache.flume.flume-ng-sources:flume-taildir-source:${VERSION}`,
    `org.apache.flume.flume-ng-sinks:flume-ng-kafka-sink:${VERSION}`,
    'org.slf4j:slf4j-simple:1.7.36',
  ]);

/**
 * Starts the agent `a` of a configuration, in which all its sources, channels and sinks are listed. Beside them it
 * gets an Avro source on `port`, whose events go to its log.
 */
export async function start({ port, config = '', tuned = false } = {}) {
  const jvm = ['-Xmx1g', '-XX:+UseSerialGC', ...(tuned ? [] : ['-XX:TieredStopAtLevel=1']), '-cp', fetch()];
  const folder = mkdtempSync(join(tmpdir(), 'logkit-flume-'));
  const [file, log] = [join(folder, 'agent.conf'), join(folder, 'agent.log')];
  const listening = port ?? (await freePorts(1))[0];
  const listed = (kind) => `a.${kind} = ${new RegExp(`^\\s*a\\.${kind} *=(.*)`, 'm').exec(config)?.[1] ?? ''} door`;
  writeFileSync(
    file,
    `${config}
    ${['sources', 'channels', 'sinks'].map(listed).join('\n')}
    a.sources.door.type = avro
    a.sources.door.bind = 127.0.0.1
    a.sources.door.port = ${listening}
    a.sources.door.channels = door
    a.channels.door.type = memory
    a.sinks.door.type = logger
    a.sinks.door.channel = door`,
  );
  const main = ['org.apache.flume.node.Application', '--name', 'a', '--conf-file', file, '--no-reload-conf'];
  const agent = await daemon(java(), [`-Duser.home=${folder}`, ...jvm, ...main], { port: listening, log });
  return {
    address: `127.0.0.1:${listening}`,
    pid: agent.pid,
    log: () => readFileSync(log, 'utf8'),
    async stop(signal) {
      await agent.stop(signal);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
