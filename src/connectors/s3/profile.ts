// What AWS's variables and profiles say: which store is meant, and who we are to it.
import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { CONFIG_PREFIX_SEPARATOR, loadConfig } from '@smithy/core/config';
import { reason, Trouble } from '../../base/errors.ts';

const S3_ENDPOINT = ['s3', 'endpoint_url'].join(CONFIG_PREFIX_SEPARATOR);

export type Credentials = ReturnType<typeof defaultProvider>;

/** The address of a store other than Amazon's. To overlook it would send to Amazon what was meant to stay at home. */
export const configuredEndpoint = (): Promise<string | undefined> =>
  loadConfig<string | undefined>({
    environmentVariableSelector: (env) => env.AWS_ENDPOINT_URL_S3 ?? env.AWS_ENDPOINT_URL,
    configFileSelector: (profile, sections) =>
      sections?.[['services', profile.services].join(CONFIG_PREFIX_SEPARATOR)]?.[S3_ENDPOINT] ??
      profile[S3_ENDPOINT] ??
      profile.endpoint_url,
    default: undefined,
  })();

/** Looks for credentials where AWS's own tools do, and throws if there are none. */
export async function findCredentials(endpoint: URL | undefined): Promise<Credentials> {
  // The keys of this machine's role at Amazon are of no use to another store.
  if (endpoint) process.env.AWS_EC2_METADATA_DISABLED ??= 'true';
  const credentials = defaultProvider();
  await credentials().catch((error) => {
    const cause = /any providers/.test(reason(error)) ? '' : ` (${reason(error)})`;
    throw new Trouble(`found no credentials${cause}. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.`);
  });
  return credentials;
}
