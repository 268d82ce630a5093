import { httpServer } from '../http-server.js';

export const matches = /\bto-(http|otlp|s3)\b/;

let starting;

/** One small server stands in for them all. The real services are in test/slow. */
export async function prepare(box, line) {
  starting ??= httpServer(() => [200, { etag: '"0"' }]);
  const { url } = await starting;
  Object.assign(box.env, {
    LOGKIT_HTTP_URL: url,
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    AWS_ENDPOINT_URL: url,
    AWS_ACCESS_KEY_ID: 'example',
    AWS_SECRET_ACCESS_KEY: 'example',
    AWS_EC2_METADATA_DISABLED: 'true',
  });
  return line.replace(/--(url|endpoint) \S+/g, `--$1 ${url}`);
}

export const close = async () => (await starting)?.close();
