// What a queue on disk, a route and a single process cost or save, against the plain pipeline.
import { mockBroker, stored } from '../support/brokers.js';
import { logs, race, timePipeline } from '../support/measure.js';

export default async function buffer({ events, runs }) {
  const glob = `${logs('app', events)}/*/app.log`;
  const broker = await mockBroker();
  const reading = [`tail --once --state state '${glob}'`, "merge-lines --pattern '^[0-9]'", 'annotate-host'];
  let topics = 0;
  /** `stagesFor` is given the sink, and adds it to the reading stages. */
  const shipping = (stagesFor) => async () => {
    const topic = `buffer-${topics++}`;
    const stages = stagesFor(`to-kafka --brokers ${broker.address} --topic ${topic}`);
    const result = await timePipeline(stages.map((stage) => `logkit ${stage}`));
    const count = await stored(broker.address, topic);
    if (count !== events) throw new Error(`${topic} has ${count} events, not ${events}`);
    return result;
  };
  const inOne = (...stages) => [`run "${stages.join(' | ')}"`];
  try {
    await race(
      `Shipping ${events} events to librdkafka's mock broker`,
      {
        'plain pipeline': shipping((sink) => [...reading, sink]),
        'with buffer': shipping((sink) => [...reading, 'buffer queue', sink]),
        'under run': shipping((sink) => inOne(...reading, sink)),
        'under run, with buffer': shipping((sink) => inOne(...reading, 'buffer queue', sink)),
        'with route': shipping((sink) => [...reading, `route --to 'logkit ${sink}'`]),
      },
      runs,
    );
  } finally {
    await broker.stop();
  }
}
