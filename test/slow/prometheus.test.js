// The real Prometheus scrapes `run --metrics` and evaluates the alert rules that we ship.
import { daemon, freePorts, program } from '../../scripts/services/toolbox.js';
import { must, ROOT, test } from '../support/sandbox.js';

test('Prometheus reads the metrics, and the rules fire for what is wrong', async ({ box, expect }) => {
  const prometheus = program('prometheus', { conda: 'prometheus', debian: 'prometheus' });
  const [ours, theirs] = await freePorts(2);
  box.write('a.log', ['one', 'two']);
  box.write('etc/good.pipeline', 'tail --state good a.log | to-file out');
  box.write('etc/b"a\\d.pipeline', "tail --state bad a.log 'none/*' | to-file '{absent}'");
  box.start(`exec logkit run -f etc --metrics ${ours}`);
  box.write(
    'prometheus.yml',
    JSON.stringify({
      global: { scrape_interval: '1s', evaluation_interval: '1s' },
      rule_files: [`${ROOT}/examples/alerts.yml`],
      scrape_configs: [{ job_name: 'logkit', static_configs: [{ targets: [`127.0.0.1:${ours}`] }] }],
    }),
  );
  const flags = ['--config.file=prometheus.yml', `--web.listen-address=127.0.0.1:${theirs}`];
  const server = await daemon(prometheus, flags, { port: theirs, log: box.path('log'), cwd: box.folder });
  const query = async (text) => {
    const response = await fetch(`http://127.0.0.1:${theirs}/api/v1/query?query=${encodeURIComponent(text)}`);
    return response.ok ? (await response.json()).data.result : [];
  };
  const byPipeline = async (text) =>
    Object.fromEntries((await query(text)).map(({ metric, value }) => [metric.pipeline, Number(value[1])]));
  try {
    await expect.poll(() => byPipeline('logkit_dead_letters_total')).toEqual({ good: 0, 'b"a\\d': 2 });
    await expect.poll(() => byPipeline('logkit_records_read_total')).toEqual({ good: 2, 'b"a\\d': 2 });
    const alerts = async () =>
      (await query('ALERTS{pipeline!=""}')).map(({ metric }) => `${metric.pipeline} ${metric.alertname}`).sort();
    await expect
      .poll(alerts)
      .toEqual(['DeadLetters', 'MissingFiles', 'Unhealthy'].map((name) => `b"a\\d Logkit${name}`));

    const exposed = await (await fetch(`http://127.0.0.1:${ours}/metrics`)).text();
    const { stdout: used } = await must(box, `grep -o 'logkit_[a-z_]*' ${ROOT}/examples/alerts.yml | sort -u`);
    expect(
      used
        .trim()
        .split('\n')
        .filter((name) => !exposed.includes(`# TYPE ${name} `)),
    ).toEqual([]);
  } finally {
    await server.stop();
  }
});
