// One OpenSearch node, on loopback.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { daemon, freePorts, jars, java } from './toolbox.js';

const VERSION = '2.19.6';

// Maven Central has the server's jars but not its distribution, so its modules are taken from the class path.
const LAUNCHER = `
import java.util.List;
import java.util.Map;
import org.opensearch.common.settings.Settings;
import org.opensearch.env.Environment;
import org.opensearch.ingest.common.IngestCommonPlugin;
import org.opensearch.node.InternalSettingsPreparer;
import org.opensearch.node.Node;
import org.opensearch.transport.Netty4Plugin;

public class Launcher {
  public static void main(String[] args) throws Exception {
    Settings.Builder settings = Settings.builder();
    for (int at = 0; at < args.length; at += 2) settings.put(args[at], args[at + 1]);
    Environment environment = InternalSettingsPreparer.prepareEnvironment(settings.build(), Map.of(), null, () -> "one");
    new Node(environment, List.of(Netty4Plugin.class, IngestCommonPlugin.class), true) {}.start();
    Thread.currentThread().join();
  }
}`;

export const defaults = { port: 9200 };
export const fetch = () =>
  jars(`opensearch-${VERSION}-ingest`, [
    `org.opensearch:opensearch:${VERSION}`,
    `org.opensearch.plugin:transport-netty4-client:${VERSION}`,
    `org.opensearch.plugin:ingest-common:${VERSION}`,
    'org.apache.logging.log4j:log4j-core:2.25.4',
  ]);

/** `node.stop()` and `node.start()` keep the data. */
export async function start({ port, settings = {} } = {}) {
  const jvm = ['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-cp', fetch()];
  const folder = mkdtempSync(join(tmpdir(), 'logkit-opensearch-'));
  const [transport, free] = await freePorts(2);
  const address = `http://127.0.0.1:${port ?? free}`;
  const all = {
    'path.home': folder,
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port ?? free,
    'transport.port': transport,
    'cluster.routing.allocation.disk.threshold_enabled': false,
    ...settings,
  };
  writeFileSync(join(folder, 'Launcher.java'), LAUNCHER);
  const args = [...jvm, join(folder, 'Launcher.java'), ...Object.entries(all).flat().map(String)];
  let server;
  const node = {
    async start() {
      server = await daemon(java(), args, { port: port ?? free, log: join(folder, 'node.log') });
      while (!(await globalThis.fetch(`${address}/_cluster/health?wait_for_status=yellow`)).ok) await sleep(200);
    },
    stop: () => server.stop(),
  };
  await node.start();
  return {
    address,
    node,
    async stop() {
      await node.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
