import { afterEach, vi } from 'vitest';
import { configuredEndpoint } from '../../../src/connectors/s3/profile.ts';
import { test } from '../../support/sandbox.js';

const HOME = 'http://127.0.0.1:9000';
const OTHER = 'http://127.0.0.1:1';

afterEach(() => vi.unstubAllEnvs());

test.for([
  [{ AWS_ENDPOINT_URL: HOME }, `endpoint_url = ${OTHER}`],
  [{ AWS_ENDPOINT_URL_S3: HOME, AWS_ENDPOINT_URL: OTHER }, ''],
  [{}, `endpoint_url = ${HOME}`],
  [{}, `s3 =\n  endpoint_url = ${HOME}`],
  [{}, `endpoint_url = ${OTHER}\nservices = own\n[services own]\ns3 =\n  endpoint_url = ${HOME}`],
])("finds the store where AWS's tools do: %j %j", async ([variables, profile], { box, expect }) => {
  box.write('config', `[profile logs]\n${profile}\n`);
  const files = { AWS_CONFIG_FILE: box.path('config'), AWS_SHARED_CREDENTIALS_FILE: box.path('none') };
  const unset = { AWS_ENDPOINT_URL: undefined, AWS_ENDPOINT_URL_S3: undefined };
  for (const [name, value] of Object.entries({ ...unset, ...files, AWS_PROFILE: 'logs', ...variables }))
    vi.stubEnv(name, value);
  expect(await configuredEndpoint()).toBe(HOME);
});
