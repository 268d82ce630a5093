import { start } from '../../../scripts/services/opensearch.js';

export const matches = /logkit to-elasticsearch/;

let starting;

export async function prepare(box) {
  starting ??= start();
  box.env.LOGKIT_ELASTICSEARCH_URL = (await starting).address;
}

export const close = async () => (await starting)?.stop();
