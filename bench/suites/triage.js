// Questions of a large file, against angle-grinder with its keyword prefilter, ripgrep and jq.
import { program } from '../../scripts/services/toolbox.js';
import { logs, race, timePipeline } from '../support/measure.js';

/** jq is many times slower, so it is run once and its figures are used again. */
function once(run) {
  let result;
  return () => {
    result ??= run();
    return result;
  };
}

/** Each contender is a pipeline, and must print `answer`, a pattern made from what logkit prints. */
async function compare(title, { answer, ...pipelines }, { runs, quick }) {
  const expected = answer((await timePipeline(pipelines.logkit)).stdout);
  const checked = (commands) => async () => {
    const result = await timePipeline(commands);
    if (!expected.test(result.stdout)) throw new Error(`${commands[0]} did not print ${expected}: ${result.stdout}`);
    return result;
  };
  const contenders = Object.entries(pipelines)
    .filter(([name]) => !(quick && name === 'jq'))
    .map(([name, commands]) => [name, name === 'jq' ? once(checked(commands)) : checked(commands)]);
  await race(title, Object.fromEntries(contenders), runs);
}

const sameNumber = (stdout) => new RegExp(`\\b${stdout.trim()}\\b`);
const firstCount = (stdout) => sameNumber(String(JSON.parse(stdout.split('\n')[0]).count));

export default async function triage(options) {
  const { events } = options;
  const agrind = program('agrind', { conda: 'angle-grinder' });
  const jq = program('jq', { conda: 'jq', debian: 'jq' });
  const json = `${logs('json', events, 1)}/20260101/json.log`;
  const access = `${logs('access', events, 1)}/20260101/access.log`;

  await compare(
    `Counting level=ERROR in ${events} JSON events`,
    {
      'angle-grinder': [`${agrind} -f ${json} 'ERROR | json | where level == "ERROR" | count'`],
      logkit: [`logkit filter -c level=ERROR ${json}`],
      jq: [`${jq} -n 'reduce (inputs | select(.level == "ERROR")) as $_ (0; . + 1)' ${json}`],
      answer: sameNumber,
    },
    options,
  );
  const figures = `[inputs | [.service, .latency_ms]] | group_by(.[0])[]
    | [.[0][0], length, (map(.[1]) | add / length, sort[length * 0.99 | floor])]`;
  await compare(
    `Count, mean and p99 of latency by service in ${events} JSON events`,
    {
      'angle-grinder': [`${agrind} -f ${json} '* | json | count, avg(latency_ms), p99(latency_ms) by service'`],
      logkit: [`logkit stats --of latency_ms --by service --percentiles 99 ${json}`],
      jq: [`${jq} -nc '${figures}' ${json}`],
      answer: firstCount,
    },
    options,
  );
  await compare(
    `The top 404 paths in ${events} access-log lines`,
    {
      'angle-grinder': [`${agrind} -f ${access} '"\\" 404 " | parse " /*?" as path | count by path | limit 10'`],
      logkit: [`logkit stats --where status=404 --by path --top 10 ${access}`],
      jq: [
        `${jq} -rR 'select(contains("\\" 404 ")) | split(" ")[6] | split("?")[0]' ${access}`,
        'sort',
        'uniq -c',
        'sort -rn',
      ],
      answer: firstCount,
    },
    options,
  );
  // One event has this word. Like logkit, ripgrep is told to ignore its case.
  const [many, word] = [3.3 * events, `seq=${2 * events}`];
  const text = `${logs('app', Math.round(many), 1)}/20260101/app.log`;
  await compare(
    `A rare word in ${((many * 152) / 1e9).toFixed(1)} GB of text`,
    {
      ripgrep: [`${program('rg', { conda: 'ripgrep', debian: 'ripgrep' })} -i -F ${word} ${text}`, 'wc -l'],
      logkit: [`logkit filter '"${word}"' ${text}`, 'wc -l'],
      answer: sameNumber,
    },
    options,
  );
}
