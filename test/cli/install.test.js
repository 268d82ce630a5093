import { describe } from 'vitest';
import { ROOT, test } from '../support/sandbox.js';

// A repository of the files as they are now, with nothing built or installed.
const CLONE = `mkdir clone && git -C ${ROOT} ls-files -zco --exclude-standard | tar -C ${ROOT} --null --ignore-failed-read -T - -c | tar -C clone -x &&
  git -C clone init -q && git -C clone add -A && git -C clone -c user.name=test -c user.email=test@localhost commit -qm all`;
const INSTALL = 'npm install -g --prefix $PWD/prefix --prefer-offline --no-audit --no-fund';
const WAYS = {
  'a packed file': `(cd clone && npm pack --silent --pack-destination ..) && ${INSTALL} ./logkit-*.tgz`,
  'a git URL': `${INSTALL} git+file://$PWD/clone`,
};

describe('installed outside the checkout', () => {
  test.for(Object.keys(WAYS))(
    'from %s, it ships a log, runs its kernels and has its man pages',
    { timeout: 400_000 },
    async (way, { box, expect }) => {
      for (const name of Object.keys(box.env))
        if (/^npm_(config_(local_prefix|global_prefix|prefix)|package_|lifecycle_)/i.test(name)) delete box.env[name];
      const installed = await box.sh(`${CLONE} && ${WAYS[way]} && rm -rf clone`);
      expect(installed.status, installed.stderr).toBe(0);
      const libraries = await box.sh(`for name in kafkajs fastify; do
        diff -rq -x node_modules -x '.*' prefix/lib/node_modules/logkit/node_modules/$name ${ROOT}/node_modules/$name; done`);
      expect(installed.stderr + libraries.stdout + libraries.stderr).not.toMatch(
        /TAR_ENTRY_ERROR|EBADENGINE|Only in|No such file/,
      );
      box.write('a.log', ['1 one', ' more']);
      const job =
        await box.sh(`PATH=$PWD/prefix/bin:$PATH; logkit tail --once --state s a.log | logkit merge-lines --pattern '^\\d' | logkit to-file out
      logkit to-kafka --help > /dev/null && logkit stats --of v --output table out && readlink -f $(command -v logkit)`);
      expect([box.messages('out'), job.stdout]).toEqual([
        ['1 one\n more'],
        expect.stringContaining(box.path('prefix')),
      ]);
      const count = 'prefix/bin/logkit filter --verbose -c one a.log';
      const [usual, plain] = [await box.sh(count), await box.sh(`NODE_OPTIONS=--jitless ${count}`)];
      expect([usual.stdout, plain.stdout]).toEqual(['1\n', '1\n']);
      expect([usual, plain].map(({ stderr }) => stderr.includes('WebAssembly cannot start'))).toEqual([false, true]);
      expect(box.read('prefix/share/man/man1/logkit-tail.1')).toContain('.TH LOGKIT-TAIL 1');
    },
  );
});
