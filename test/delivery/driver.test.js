import { Report } from '../../src/base/report.ts';
import { SinkDriver } from '../../src/delivery/sinks/driver.ts';
import { DELIVERED } from '../../src/delivery/sinks/sender.ts';
import { numbered, test } from '../support/sandbox.js';

/** A driver whose sender answers so, and the items that were delivered. */
function driving(box, answer) {
  const delivered = [];
  const sender = {
    limits: { bytes: 1000, undelivered: 10_000 },
    sizeOf: (item) => item.length,
    recordOf: (item) => Buffer.from(JSON.stringify({ message: item })),
    async send(items, destination) {
      const said = answer(items, destination) ?? DELIVERED;
      if (said === DELIVERED) delivered.push(...items);
      return said;
    },
  };
  const report = new Report('test', false, () => {});
  return { delivered, driver: new SinkDriver(sender, { command: 'test', deadLetter: box.path('dead') }, report) };
}

test('halves a refused request until the record is found, and keeps the order of the rest', async ({ box, expect }) => {
  const lines = numbered(1, 20);
  const { driver, delivered } = driving(box, (items) => {
    if (items.length > 8) return { kind: 'too large', why: 'large' };
    return items.includes('line 13') ? { kind: 'rejected', why: 'unlucky' } : undefined;
  });
  await driver.post([['a', lines]], 200);
  await driver.flush();
  await driver.close();
  expect(delivered).toEqual(lines.filter((line) => line !== 'line 13'));
  expect(box.read('dead')).toMatch(/^.*(?:line 13.*unlucky|unlucky.*line 13).*\n$/);
});

test('retries one destination without holding up another', async ({ box, expect }) => {
  let down = true;
  const { driver, delivered } = driving(box, (_, to) =>
    down && to === 'a' ? { kind: 'retry', why: 'down' } : undefined,
  );
  await driver.post(Object.entries({ a: ['first'], b: ['second'] }), 20);
  await expect.poll(() => delivered).toEqual(['second']);
  down = false;
  await driver.flush();
  await driver.close();
  expect(delivered).toEqual(['second', 'first']);
});

test('ends at a fatal answer', async ({ box, expect }) => {
  const { driver } = driving(box, () => ({ kind: 'fatal', why: 'wrong password' }));
  await expect(driver.post([['a', ['x']]], 1).then(() => driver.flush())).rejects.toThrow('wrong password');
  await driver.close();
});
