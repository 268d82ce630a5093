// Apache Kafka in KRaft mode, on loopback.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { daemon, freePorts, jars, java } from './toolbox.js';

const VERSION = '4.1.1';
const run = promisify(execFile);

export const defaults = { port: 9092 };
export const fetch = () =>
  jars(`kafka-${VERSION}`, [`org.apache.kafka:kafka_2.13:${VERSION}`, 'org.slf4j:slf4j-simple:1.7.36']);

/** The class path of Kafka's command-line tools. */
export const tools = () => jars(`kafka-tools-${VERSION}`, [`org.apache.kafka:kafka-tools:${VERSION}`]);

/** A SASL_SSL listener with a certificate of its own, taking PLAIN and SCRAM for one user. */
async function secureListener(folder) {
  const [user, password] = ['shipper', randomBytes(9).toString('hex')];
  const [key, ca] = [join(folder, 'key.p12'), join(folder, 'ca.pem')];
  const store = ['-keystore', key, '-storepass', password, '-alias', 'broker'];
  await run('keytool', [
    '-genkeypair',
    ...store,
    '-keyalg',
    'EC',
    '-dname',
    'CN=localhost',
    '-ext',
    'san=ip:127.0.0.1',
  ]);
  await run('keytool', ['-exportcert', ...store, '-rfc', '-file', ca]);
  const login = 'org.apache.kafka.common.security';
  return {
    client: { ca, user, password },
    format: ['256', '512'].flatMap((bits) => ['--add-scram', `SCRAM-SHA-${bits}=[name=${user},password=${password}]`]),
    settings: {
      'ssl.keystore.location': key,
      'ssl.keystore.password': password,
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
      'listener.name.sasl_ssl.plain.sasl.jaas.config': `${login}.plain.PlainLoginModule required user_${user}="${password}";`,
      'listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config': `${login}.scram.ScramLoginModule required;`,
      'listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config': `${login}.scram.ScramLoginModule required;`,
    },
  };
}

/** A SASL_PLAINTEXT listener that takes Kerberos tickets of a `realm`, and OAuth tokens with no signature. */
function ticketListener(realm) {
  const { name, keytab } = realm.principal('kafka/localhost');
  return {
    'listener.name.sasl_plaintext.sasl.enabled.mechanisms': 'GSSAPI,OAUTHBEARER',
    'sasl.kerberos.service.name': 'kafka',
    'listener.name.sasl_plaintext.gssapi.sasl.jaas.config': `com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true isInitiator=false keyTab="${keytab}" principal="${name}";`,
    'listener.name.sasl_plaintext.oauthbearer.sasl.jaas.config':
      'org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";',
  };
}

/** Starts a cluster of `count` brokers. `nodes[i].stop()` and `.start()` keep that broker's data. */
export async function start({ count = 1, port, secure = false, realm, tuned = false, settings = {} } = {}) {
  const jvm = ['-Xmx1g', '-XX:+UseSerialGC', ...(tuned ? [] : ['-XX:TieredStopAtLevel=1']), '-cp', fetch()];
  const folder = mkdtempSync(join(tmpdir(), 'logkit-kafka-'));
  const free = await freePorts(2 * count + 2);
  const [securePort, ticketPort] = free.splice(-2);
  const tickets = realm && ticketListener(realm);
  if (realm) jvm.push(`-Djava.security.krb5.conf=${realm.env.KRB5_CONFIG}`);
  const controllers = free.splice(0, count);
  const ports = port ? free.map((_, index) => port + 2 * index) : free;
  const tls = secure ? await secureListener(folder) : undefined;
  const cluster = Buffer.concat([Buffer.of(0), randomBytes(15)]).toString('base64url');

  const startNode = async (brokerPort, id) => {
    const listeners = [
      `PLAINTEXT://127.0.0.1:${brokerPort}`,
      ...(tls && id === 0 ? [`SASL_SSL://127.0.0.1:${securePort}`] : []),
      ...(tickets && id === 0 ? [`SASL_PLAINTEXT://localhost:${ticketPort}`] : []),
    ].join();
    const properties = {
      'process.roles': 'broker,controller',
      'node.id': id,
      listeners: `${listeners},CONTROLLER://127.0.0.1:${controllers[id]}`,
      'advertised.listeners': listeners,
      'controller.listener.names': 'CONTROLLER',
      'listener.security.protocol.map':
        'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL,SASL_PLAINTEXT:SASL_PLAINTEXT',
      'controller.quorum.voters': controllers.map((at, voter) => `${voter}@127.0.0.1:${at}`).join(','),
      'log.dirs': join(folder, `data-${id}`),
      'num.partitions': 4,
      'default.replication.factor': count,
      'min.insync.replicas': Math.min(2, count),
      'offsets.topic.replication.factor': count,
      'offsets.topic.num.partitions': 2,
      'group.initial.rebalance.delay.ms': 0,
      'log.cleaner.dedupe.buffer.size': 2 ** 22,
      ...tls?.settings,
      ...tickets,
      ...settings,
    };
    const file = join(folder, `broker-${id}.properties`);
    writeFileSync(
      file,
      Object.entries(properties)
        .map(([key, value]) => `${key}=${value}\n`)
        .join(''),
    );
    await run(java(), [...jvm, 'kafka.tools.StorageTool', 'format', '-t', cluster, '-c', file, ...(tls?.format ?? [])]);
    let server;
    const node = {
      async start() {
        server = await daemon(java(), [...jvm, 'kafka.Kafka', file], {
          port: brokerPort,
          log: join(folder, `broker-${id}.log`),
        });
      },
      stop: (signal) => server.stop(signal),
    };
    await node.start();
    return node;
  };

  const nodes = await Promise.all(ports.map(startNode));
  return {
    address: ports.map((at) => `127.0.0.1:${at}`).join(','),
    secure: tls && { address: `127.0.0.1:${securePort}`, ...tls.client },
    ticketAddress: tickets && `localhost:${ticketPort}`,
    nodes,
    /** What the first broker has on disk of a topic's first partition, from its first batch on. */
    firstBatch: (topic) => readFileSync(join(folder, `data-0/${topic}-0/${'0'.repeat(20)}.log`)),
    async stop() {
      await Promise.all(nodes.map((node) => node.stop()));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
