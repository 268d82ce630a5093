import { expect } from 'vitest';

export const matches = /logkit (to|from)-avro/;

export async function prepare(box, line) {
  if (line.includes('from-avro')) return line.replace(/--listen \S+/, '--listen 0');
  const collector = box.start('logkit from-avro --listen 0 > collected.ndjson');
  await expect.poll(() => collector.stderr).toContain('listening');
  return line.replaceAll('127.0.0.1:41414', /listening on (\S+)/.exec(collector.stderr)[1]);
}
