// Turns the lines of a recommendation service into uId|cost|recId|hostname|timestamp rows, and drops the others:
//
//   logkit tail recommend-api.log | logkit annotate-host | logkit annotate --timestamp timestamp |
//     logkit map examples/recommend-api.mjs | logkit format '{message}'
import { hostname } from 'node:os';

/** The value of `name=` in a line whose fields end with semicolons. */
const field = (line, name) => new RegExp(`[ ;]${name}=([^;]*)`).exec(line)?.[1];

/** @type {import('logkit').MapFunction} */
export default function toRow(record) {
  const values = ['uId', 'cost', 'recId'].map((name) => field(record.message ?? '', name));
  if (values.includes(undefined)) return null;
  return { ...record, message: [...values, record.hostname ?? hostname(), record.timestamp ?? Date.now()].join('|') };
}
