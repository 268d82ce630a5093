import { describe } from 'vitest';
import { ROOT, test } from '../support/sandbox.js';

const ODD = '"id":9007199254740993, "x":1e-5';

describe.concurrent('annotate', () => {
  test.for([
    ['--set a=1', `{${ODD},"a":"0"}`, `{${ODD},"a":"1","_a":"0"}`],
    ["--set 'a={x}' --preserve-existing", '{"a":0,"x":1}', '{"a":0,"x":1}'],
    ["--set 'a={x}' --set 'b={a}!' --drop id", `{${ODD}}`, '{ "x":1e-5,"a":"1e-5","b":"1e-5!"}'],
    ['--rename a=b', '{"a":1,"b":2}', '{"b":1,"_b":2}'],
    ['--rename n.a=a --drop n.b', '{"n":{"a":1,"b":2,"c":3}}', '{"n":{"c":3},"a":1}'],
    ["--when 'n>1' --set big=yes", '{"n":1}\n{"n":2}', '{"n":1}\n{"n":2,"big":"yes"}'],
    ["--set 'who={user}'", '{"message":"user=ann n=1"}\n{"n":2}', '{"message":"user=ann n=1","who":"ann"}\n{"n":2}'],
  ])('%s', async ([flags, input, output], { box, expect }) => {
    expect(await box.sh(`logkit annotate ${flags}`, [input])).toMatchObject({ status: 0, stdout: `${output}\n` });
  });

  test('says so if no record has a field that is to be dropped', async ({ box, expect }) => {
    expect((await box.sh('logkit annotate --drop acount', ['account=1'])).stderr).toContain('Did you mean account');
  });

  test('stamps the time, and gives each record its own UUID', async ({ box, expect }) => {
    const before = Date.now();
    const { records } = await box.sh('seq 2 | logkit annotate --timestamp t --uuid u');
    expect(records[0].t >= before && records[0].t <= Date.now()).toBe(true);
    expect(new Set(records.map(({ u }) => /^[\da-f-]{36}$/.exec(u)[0])).size).toBe(2);
  });
});

describe.concurrent('replace', () => {
  test.for([
    ["'(\\w)(?<b>\\d)' '$<b>$1'", `{"message":"a1 é b2",${ODD}}`, `{"message":"1a é 2b",${ODD}}`],
    ["-F -i --field n.a . '$1'", '{"message":".","n":{"a":"x.y"}}', '{"message":".","n":{"a":"x$1y"}}'],
    [
      '--mask card,token',
      `{"n":[{"pan":4111111111111111,"password":"x"}],${ODD},"m":"a\\n5555555555554444","@id":"4111111111111111:0"}`,
      `{"n":[{"pan":"************1111","password":"***"}],${ODD},"m":"a\\n************4444","@id":"4111111111111111:0"}`,
    ],
  ])('%s', async ([flags, input, output], { box, expect }) => {
    expect(await box.sh(`logkit replace ${flags}`, [input])).toMatchObject({ status: 0, stdout: `${output}\n` });
  });

  test('sets aside a record that freezes the pattern, to be tried again, and goes on', async ({ box, expect }) => {
    const stuck = `${'a'.repeat(50)}!`;
    const job = await box.sh("logkit replace '^(\\w+\\s?)*$' x --dead-letter dead", [stuck, 'b']);
    expect([job.status, job.messages]).toEqual([1, ['x']]);
    expect((await box.sh("logkit replace 'a+' x dead")).stdout).toBe('{"message":"x!"}\n');
  });

  test('hashes under a key, so that a value can be followed', async ({ box, expect }) => {
    box.write('key', 'a key of sufficient length\n');
    const input = ['a 4111 1111 1111 1111 cvv=123', '{"n":4111111111111111}', 'b 5555555555554444'];
    const hash = async (key) => (await box.sh(`${key} --hash --mask card,cvv`, input)).stdout;
    const first = await hash('logkit replace --key-file key');
    const names = first.match(/card_[a-p]{20}/g);
    expect([names.length, names[0] === names[1], names[0] === names[2]]).toEqual([3, true, false]);
    expect(first).toContain('cvv=***');
    expect(await hash('LOGKIT_HASH_KEY=0123456789abcdef logkit replace')).not.toContain(names[0]);
    expect(await box.sh('LOGKIT_HASH_KEY=short logkit replace --hash --mask card')).toMatchObject({ status: 2 });
    const { records } = await box.sh('logkit parse | logkit replace --hash --key-file key --field user', [
      'user=ann is ann',
    ]);
    expect(records[0]).toEqual({
      user: expect.stringMatching(/^hash_/),
      message: `user=${records[0].user} is ${records[0].user}`,
    });
  });

  test('fails if no record has the field to mask', async ({ box, expect }) => {
    const job = await box.sh('logkit replace --mask card --field mesage', ['paid']);
    expect(job).toMatchObject({ status: 1, stderr: expect.stringContaining('Did you mean message') });
  });
});

describe.concurrent('map', () => {
  test.for([
    ['r.y = r.id + 1n', `{${ODD},"2":[1.0]}`, `{${ODD},"2":[1.0],"y":9007199254740994}`],
    ['({ id, x }) => ({ x, copy: [id] })', `{${ODD}}`, '{"x":1e-5,"copy":[9007199254740993]}'],
    ['r.n > 1 ? r : null', '{"n":1}\n{"n":2}', '{"n":2}'],
    ['r.n == 1 ? null : (r.x = null, r)', '{"n":1}\n{"n":2}', '{"n":2,"x":null}'],
    ['r.n ? r.x = null : 0', '{"n":1}\n{"n":0}', '{"n":1,"x":null}\n{"n":0}'],
    ['r.n && (r.x = {})', '{"n":null}\n{"n":1}', '{"n":null}\n{"n":1,"x":{}}'],
    ['/a=/.test(r.m) ? null : r', '{"m":"a=1"}\n{"m":"b"}', '{"m":"b"}'],
    ['r.b = r.a; delete r.a', '{"message":"x a=1 c=2"}', '{"message":"x c=2","b":1}'],
    ['delete r.a; r.b.c = 2', '{"a":1,"b":{"c":1}}', '{"b":{"c":2}}'],
    ['r.a.map((a) => ({ a }))', '{"a":[1,2],"@id":"f:8"}', '{"a":1,"@id":"f:8.1"}\n{"a":2,"@id":"f:8.2"}'],
  ])('-e %s', async ([code, input, output], { box, expect }) => {
    expect(await box.sh(`logkit map -e '${code}'`, [input])).toMatchObject({ status: 0, stdout: `${output}\n` });
  });

  test.for([
    ['m.mjs', 'export default (r) => ({ n: r.n * k }); export const setup = start; export const close = end;'],
    ['m.cjs', 'module.exports = Object.assign((r) => ({ n: r.n * k }), { setup: start, close: end });'],
  ])('sets up and closes %s', async ([name, exports], { box, expect }) => {
    box.write(name, `let k; const start = async (o) => { k = o.k; }, end = () => console.log('closed'); ${exports}`);
    const job = await box.sh(`logkit map ${name} --option k=3`, ['{"n":2}']);
    expect(job).toMatchObject({ status: 0, stdout: '{"n":6}\n', stderr: 'closed\n' });
  });

  test('sets aside and names a record that makes it throw, to be tried again', async ({ box, expect }) => {
    const input = ['{"@id":"f:0"}', '{"a":{"b":1}}'];
    const job = await box.sh("logkit map -e 'r.a = r.a.b' --dead-letter dead", input);
    expect(job).toMatchObject({ status: 1, stdout: '{"a":1}\n', stderr: expect.stringMatching(/f:0.*set aside/s) });
    expect((await box.sh('logkit map -e r --dead-letter dead dead')).stderr).toContain('Move it aside');
    expect((await box.sh('logkit map -e r dead')).stdout).toBe(`${input[0]}\n`);
  });

  test.for([
    ['none.js', 'there is no module'],
    ["-e 'r.a = ('", 'cannot compile'],
    ["-e 'async (r) => r'", 'cannot be async'],
  ])('refuses %s', async ([flags, words], { box, expect }) => {
    expect(await box.sh(`logkit map ${flags}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  });

  test('the example makes rows of recommendations', async ({ box, expect }) => {
    const { messages } = await box.sh(
      `logkit annotate --set hostname=h --set timestamp=7 ${ROOT}/test/fixtures/flume/recommend-api.log | logkit map ${ROOT}/examples/recommend-api.mjs`,
    );
    expect(messages).toEqual(['0079AEB028EA|13ms|[325747850570, 325825180570]|h|7', '5AB27B64|1.2s|[]|h|7']);
  });
});
