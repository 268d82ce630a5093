// OpenTelemetry's collector, on loopback. It is built from its Go modules, with only OTLP in, and OTLP or a file out.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CACHE, daemon, freePorts, program } from './toolbox.js';

const [VERSION, STABLE] = ['v0.165.0', 'v1.71.0'];
const CORE = 'go.opentelemetry.io/collector';
const FILE_EXPORTER = 'github.com/open-telemetry/opentelemetry-collector-contrib/exporter/fileexporter';
const MODULES = [
  ...['otelcol', 'service', 'receiver/otlpreceiver', 'exporter/otlphttpexporter'].map((n) => `${CORE}/${n} ${VERSION}`),
  `${CORE}/confmap/provider/fileprovider ${STABLE}`,
  `${FILE_EXPORTER} ${VERSION}`,
];

const MAIN = `package main

import (
  "log"

  "${FILE_EXPORTER}"
  "${CORE}/confmap"
  "${CORE}/confmap/provider/fileprovider"
  "${CORE}/exporter/otlphttpexporter"
  "${CORE}/otelcol"
  "${CORE}/receiver/otlpreceiver"
  "${CORE}/service/telemetry/otelconftelemetry"
)

func main() {
  settings := otelcol.CollectorSettings{Factories: func() (all otelcol.Factories, err error) {
    all.Telemetry = otelconftelemetry.NewFactory()
    all.Receivers, _ = otelcol.MakeFactoryMap(otlpreceiver.NewFactory())
    all.Exporters, err = otelcol.MakeFactoryMap(fileexporter.NewFactory(), otlphttpexporter.NewFactory())
    return
  }}
  settings.ConfigProviderSettings.ResolverSettings.ProviderFactories = []confmap.ProviderFactory{fileprovider.NewFactory()}
  settings.ConfigProviderSettings.ResolverSettings.DefaultScheme = "file"
  if err := otelcol.NewCommand(settings).Execute(); err != nil {
    log.Fatal(err)
  }
}
`;

export const defaults = { port: 4318 };

export function fetch() {
  const folder = join(CACHE, `otel-collector-${VERSION}`);
  const path = join(folder, 'collector');
  if (existsSync(path)) return path;
  console.error(`building the collector in ${folder}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'go.mod'), `module collector\ngo 1.25\nrequire (\n${MODULES.join('\n')}\n)\n`);
  writeFileSync(join(folder, 'main.go'), MAIN);
  // Without optimisation it builds in about half the time.
  execFileSync(program('go', { conda: 'go' }), ['build', '-mod=mod', '-gcflags=all=-N -l', '-ldflags=-s -w', '.'], {
    cwd: folder,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, CGO_ENABLED: '0' },
  });
  return path;
}

/**
 * `received()` gives the requests so far, in OTLP's JSON. `forward` has the settings of OTLP exporters that pass them
 * on as well. `node.stop()` and `node.start()` keep what was received.
 */
export async function start({ port, forward = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'logkit-otel-'));
  const listening = port ?? (await freePorts(1))[0];
  const [config, output] = [join(folder, 'config.yaml'), join(folder, 'received.ndjson')];
  const exporters = {
    file: { path: output, append: true, flush_interval: '20ms' },
    ...Object.fromEntries(forward.map((settings, at) => [`otlp_http/${at}`, settings])),
  };
  const service = {
    telemetry: { metrics: { level: 'none' } },
    pipelines: { logs: { receivers: ['otlp'], exporters: Object.keys(exporters) } },
  };
  const receivers = { otlp: { protocols: { http: { endpoint: `127.0.0.1:${listening}` } } } };
  writeFileSync(config, JSON.stringify({ receivers, exporters, service }));
  let server;
  const node = {
    async start() {
      server = await daemon(fetch(), ['--config', config], { port: listening, log: join(folder, 'collector.log') });
    },
    stop: () => server.stop('SIGTERM'),
  };
  await node.start();
  return {
    address: `http://127.0.0.1:${listening}`,
    node,
    received: () =>
      readFileSync(output, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    async stop() {
      await node.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
