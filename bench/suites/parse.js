// Text to NDJSON, against angle-grinder with a pattern written for each log that gives the same fields.
import { program } from '../../scripts/services/toolbox.js';
import { logs, race, timePipeline } from '../support/measure.js';

const QUERIES = {
  access: String.raw`* | parse "* - - [*] \"* *?* *\" * * \"*\" \"*\" *"
    as client, time, method, path, query, protocol, status, bytes, referrer, agent, duration`,
  // It drops the lines of stack traces, which logkit joins to their events.
  app: '"seq=" | parse "* * * [*] * - *" as date, time, level, thread, logger, message | logfmt from message',
};

export default async function parse({ events, runs }) {
  const agrind = program('agrind', { conda: 'angle-grinder' });
  for (const [kind, query] of Object.entries(QUERIES)) {
    const file = `${logs(kind, events, 1)}/20260101/${kind}.log`;
    const counted = (command) => async () => {
      const result = await timePipeline([command, 'wc -l']);
      if (Number(result.stdout) !== events) throw new Error(`${command} gave ${result.stdout} records`);
      return result;
    };
    const contenders = {
      'angle-grinder': counted(`${agrind} -o json -f ${file} '${query}'`),
      logkit: counted(`logkit parse ${file}`),
    };
    await race(`Parsing ${events} events of ${kind === 'app' ? 'log4j' : 'an access log'}`, contenders, runs);
  }
}
