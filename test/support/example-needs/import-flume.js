import { readFileSync } from 'node:fs';
import { ROOT } from '../sandbox.js';

export const matches = /logkit import-flume/;

export function prepare(box, line) {
  const agent = line.includes('--map') ? 'interceptors' : 'taildir';
  box.write('flume.conf', readFileSync(`${ROOT}/test/fixtures/flume/${agent}.conf`));
  box.write('recommend-api.mjs', readFileSync(`${ROOT}/examples/recommend-api.mjs`));
}
