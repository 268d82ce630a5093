import { readFileSync, statSync } from 'node:fs';
import { describe } from 'vitest';
import { freePorts } from '../../../scripts/services/toolbox.js';
import { importAgent } from '../../../src/pipelines/flume/script.ts';
import { ROOT, test } from '../../support/sandbox.js';

const sample = (name) => readFileSync(`${ROOT}/test/fixtures/flume/${name}.conf`, 'utf8');
const translate = (text, options) => importAgent(text, { modules: [], environment: {}, ...options });

/** An agent that reads the file `in`, and has a file sink on a channel of the same name for each of `outputs`. */
const agent = (more, outputs = ['out']) => `
  a.sources = s
  a.channels = ${outputs.join(' ')}
  a.sinks = ${outputs.join(' ')}
  a.sources.s.type = exec
  a.sources.s.command = cat in
  a.sources.s.channels = ${outputs.join(' ')}
  ${outputs
    .map(
      (name) => `
  a.channels.${name}.type = memory
  a.sinks.${name}.type = file_roll
  a.sinks.${name}.channel = ${name}
  a.sinks.${name}.sink.directory = ${name}`,
    )
    .join('')}
  ${more}`;

const interceptors = (...all) =>
  all
    .flatMap((settings, at) =>
      Object.entries(settings).map(([key, value]) => `a.sources.s.interceptors.i${at}.${key} = ${value}`),
    )
    .concat(`a.sources.s.interceptors = ${all.map((_, at) => `i${at}`).join(' ')}`)
    .join('\n');

function run(box, config, lines) {
  box.write('in', lines);
  box.write('flume.conf', config);
  return box.sh('logkit import-flume flume.conf > agent.sh && bash agent.sh');
}

describe.concurrent('import-flume', () => {
  test('names what it cannot translate, exits 1, and writes a script that will not start', async ({ box, expect }) => {
    const config = `${agent(interceptors({ type: 'com.example.Mask$Builder', field: 'x' }), ['out', 'lake'])}
      a.sinks.lake.type = hdfs
      a.sinks.lake.hdfs.path = hdfs://name:8020/logs/%{host}/%Y%m%d
      a.sources.s.restrat = true
      b.sinks.k.type = null`;
    const { status, stderr } = await run(box, config, ['secret']);
    expect(status).toBe(1);
    for (const words of [
      '--map CLASS=MODULE',
      "--timestamp timestamp | logkit to-file '/logs/{host|}/{timestamp:%Y%m%d}/events.log'",
      'a.sources.s.restrat',
      'to no agent',
    ])
      expect(stderr).toContain(words);
    expect([(await box.sh('bash agent.sh')).status, box.read('out/s.log')]).toEqual([2, '']);
  });

  test('a multiplexing selector chooses by header, with a default', async ({ box, expect }) => {
    const config = `${interceptors({ type: 'regex_extractor', regex: '^(\\\\w+):', serializers: 'n', 'serializers.n.name': 'the-state' })}
      a.sources.s.selector.type = multiplexing
      a.sources.s.selector.header = the-state
      a.sources.s.selector.mapping.CZ = one
      a.sources.s.selector.mapping.US = one two
      a.sources.s.selector.default = two`;
    expect((await run(box, agent(config, ['one', 'two']), ['CZ: a', 'US: b', 'DE: c', 'none'])).status).toBe(0);
    expect([box.read('one/s.log'), box.read('two/s.log')]).toEqual(['CZ: a\nUS: b\n', 'US: b\nDE: c\nnone\n']);
  });

  test('a failover group goes by priority', async ({ box, expect }) => {
    const config = `a.sinks = spare out
      a.sinks.spare.type = file_roll
      a.sinks.spare.channel = out
      a.sinks.spare.sink.directory = spare
      a.sinkgroups = g
      a.sinkgroups.g.sinks = spare out
      a.sinkgroups.g.processor.type = failover
      a.sinkgroups.g.processor.priority.spare = 5
      a.sinkgroups.g.processor.priority.out = 10`;
    await run(box, agent(config), ['x']);
    expect([box.read('out/s.log'), box.read('spare/s.log')]).toEqual(['x\n', '']);
  });

  test("interceptors set and remove headers with Flume's defaults, and their text stays text", async ({
    box,
    expect,
  }) => {
    const [port] = await freePorts(1);
    box.start(`logkit from-avro --listen ${port} > collected`);
    const value = `it's "{x}" $(touch made) \`touch made\`; #`;
    const chain = interceptors(
      { type: 'static', key: 'kept', value },
      { type: 'static', key: 'kept', value: 'later' },
      { type: 'static', key: 'tmp.a' },
      { type: 'static', key: 'gone' },
      { type: 'org.apache.flume.sink.solr.morphline.UUIDInterceptor$Builder', prefix: 'p-' },
      { type: 'remove_header', withName: 'gone', matching: 'tmp\\\\..*' },
    );
    const sink = `a.sinks = k\na.sinks.k.type = avro\na.sinks.k.channel = out\na.sinks.k.hostname = 127.0.0.1\na.sinks.k.port = ${port}`;
    await run(box, `${agent(chain).replace(/.*a\.sinks.*/g, '')}\n${sink}`, ['x']);
    expect((await box.sh('cat collected; ls made')).records).toEqual([
      { message: 'x', kept: value, id: expect.stringMatching(/^p-[\da-f-]{36}$/), '@id': expect.any(String) },
    ]);
  });

  test('a script ends with 2 when one of its pipelines fails', async ({ box, expect }) => {
    const second =
      'a.sources = s t\na.sources.t.type = exec\na.sources.t.command = sleep 600\na.sources.t.channels = out';
    expect((await run(box, agent(second).replace('cat in', 'no-such-program'), [])).status).toBe(2);
  });

  test('reads a file however it was saved', ({ expect }) => {
    const clean = sample('spooldir');
    const variants = [
      `\ufeff${clean}`,
      clean.replaceAll('\n', ' \r\n'),
      clean.replaceAll(' = ', ':'),
      clean.replaceAll('9092,', '9092,\\\n   '),
    ];
    for (const text of variants) expect(translate(text)).toEqual(translate(clean));
  });

  test('takes one of several agents, and fills in variables', ({ expect }) => {
    const both = sample('taildir').replace('app-logs', `\${env:TOPIC}`) + sample('spooldir');
    expect(() => translate(both)).toThrow('its agents are agent, a1');
    expect(translate(both, { agent: 'a1' }).problems).toEqual([]);
    expect(translate(both, { agent: 'agent' }).problems[0]).toContain('has no value');
    expect(translate(both, { agent: 'agent', environment: { TOPIC: 'x' } }).script).toContain('--topic x ');
  });

  test('keeps passwords out of the script', ({ expect }) => {
    const settings = {
      'security.protocol': 'SASL_SSL',
      'sasl.mechanism': 'SCRAM-SHA-512',
      'sasl.jaas.config': 'Module required username="ops" password="sesame";',
      'ssl.truststore.password': 'sesame',
      'other.password': 'sesame',
    };
    const lines = Object.entries(settings).map(([key, value]) => `agent.sinks.k1.kafka.producer.${key} = ${value}\n`);
    const { script } = translate(sample('taildir') + lines.join(''));
    expect(script).toMatch(/--tls-ca .*--sasl scram-sha-512.*--sasl-user ops/s);
    expect(script).not.toContain('sesame');
  });
});

describe.concurrent('tail --flume-positions', () => {
  const save = (box, name, pos) =>
    box.write(
      'position.json',
      `[{"inode":${statSync(box.path(name), { bigint: true }).ino},"pos":${pos},"file":"${box.path(name)}"}]`,
    );
  const tail = "logkit tail --once --state state --flume-positions position.json '*.log' --confirm";

  test('counts only at the very first start', async ({ box, expect }) => {
    box.write('a.log', ['one', 'two']);
    save(box, 'a.log', 4);
    expect((await box.sh(tail)).messages).toEqual(['two']);
    box.write('position.json', 'gone');
    box.append('a.log', ['three']);
    expect((await box.sh(tail)).messages).toEqual(['three']);
  });

  test('reads a file that was truncated since from its start, and says so', async ({ box, expect }) => {
    box.write('a.log', ['an old line']);
    save(box, 'a.log', 12);
    await box.sh("sleep 0.1; cp a.log a.log.1; printf 'new\\na longer line\\n' > a.log");
    expect(await box.sh(tail)).toMatchObject({
      messages: ['new', 'a longer line'],
      stderr: expect.stringContaining('has changed'),
    });
  });

  test('goes on with the line in which Flume stopped', async ({ box, expect }) => {
    box.write('a.log', 'one\ntw');
    save(box, 'a.log', 6);
    box.append('a.log', ['o', 'three']);
    expect((await box.sh(tail)).messages).toEqual(['two', 'three']);
  });

  test('takes the empty file of a Taildir that matched nothing', async ({ box, expect }) => {
    box.write('a.log', ['one']);
    box.write('position.json', '');
    expect(await box.sh(tail)).toMatchObject({ status: 0, messages: ['one'] });
  });

  test('refuses a damaged file', async ({ box, expect }) => {
    box.write('position.json', '[{"inode":1,"po');
    expect(await box.sh(tail)).toMatchObject({ status: 2, stderr: expect.stringContaining("not Taildir's") });
  });
});
