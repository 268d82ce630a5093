import { expect, test } from 'vitest';
import { checkProtected } from '../../src/server/serve.ts';

test('an address that other machines can reach needs HTTPS, a proxy or --open', () => {
  const check = (host, more) => () => checkProtected(host, { trustProxy: [], ...more });
  for (const host of ['0.0.0.0', '::', '192.0.2.1']) expect(check(host)).toThrow('in the clear');
  for (const host of ['127.0.0.1', '::1']) expect(check(host)).not.toThrow();
  for (const more of [{ tls: {} }, { trustProxy: ['192.0.2.2'] }, { open: true }])
    expect(check('0.0.0.0', more)).not.toThrow();
});
