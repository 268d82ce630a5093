// SeaweedFS with its S3 gateway, on loopback.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { daemon, freePorts, program } from './toolbox.js';

export const defaults = { port: 8333 };
export const fetch = () => program('weed', { conda: 'seaweedfs' });

/**
 * Starts it with the bucket `logs`. `env` has what a client needs, and `objects()` reads the bucket without S3.
 * `gateway.stop()` and `.start()` keep the data.
 */
export async function start({ port } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'logkit-seaweedfs-'));
  const [master, volume, filer, free, ...rpc] = await freePorts(8);
  const s3 = port ?? free;
  const keys = { accessKey: 'shipper', secretKey: randomBytes(12).toString('hex') };
  const identities = [{ name: 'shipper', credentials: [keys], actions: ['Write:logs'] }];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
  const launch = (name, at, flags) =>
    daemon(fetch(), [name, ...flags.split(/\s+/)], { port: at, log: join(folder, `${name}.log`), cwd: folder });
  const server = await launch(
    'server',
    filer,
    `-dir=. -ip=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=256 -volume.max=64 -filer
    -master.port=${master} -master.port.grpc=${rpc[0]} -volume.port=${volume} -volume.port.grpc=${rpc[1]}
    -filer.port=${filer} -filer.port.grpc=${rpc[2]}`,
  );
  const ask = (path, options) => globalThis.fetch(`http://127.0.0.1:${filer}${path}`, options);
  const makeBucket = () => ask('/buckets/logs/', { method: 'POST' }).then(({ ok }) => ok);
  for (let tries = 0; !(await makeBucket()) && tries < 100; tries++) await sleep(200);

  let running;
  const gateway = {
    async start() {
      const flags = `-ip.bind=127.0.0.1 -port=${s3} -port.grpc=${rpc[3]} -port.iceberg=0 -config=s3.json`;
      running = await launch('s3', s3, `${flags} -filer=127.0.0.1:${filer}.${rpc[2]}`);
    },
    stop: () => running.stop(),
  };
  await gateway.start();

  async function objects(prefix) {
    const path = `/buckets/logs/${prefix.split('/').map(encodeURIComponent).join('/')}`;
    const listing = await ask(`${path}?limit=100000`, { headers: { accept: 'application/json' } });
    const found = [];
    for (const { FullPath, Mode } of (listing.ok && (await listing.json()).Entries) || []) {
      const name = FullPath.replace(/.*\//, '');
      if (Mode >= 2 ** 31) found.push(...(await objects(`${prefix}${name}/`)));
      else {
        const bytes = await (await ask(path + encodeURIComponent(name))).arrayBuffer();
        found.push({ key: prefix + name, bytes: Buffer.from(bytes) });
      }
    }
    return found;
  }

  const address = `http://127.0.0.1:${s3}`;
  return {
    address,
    env: { AWS_ENDPOINT_URL: address, AWS_ACCESS_KEY_ID: keys.accessKey, AWS_SECRET_ACCESS_KEY: keys.secretKey },
    gateway,
    objects,
    async stop() {
      await Promise.all([gateway.stop(), server.stop()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
