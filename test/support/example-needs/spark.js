import { fetch } from '../../../scripts/services/spark.js';

export const matches = /logkit spark /;

export function prepare(box) {
  Object.assign(box.env, fetch().env);
}
