export const matches = /logkit from-kafka/;

export async function prepare(box, line) {
  await box.sh(`logkit to-kafka --topic ${/--topic ([\w.-]+)/.exec(line)?.[1] ?? 'logs'} app.json`);
}
