// The SASL mechanisms that kafkajs lacks, or has only in part: GSSAPI and OAUTHBEARER.
import type { AuthenticationProviderArgs, Mechanism } from 'kafkajs';
import { reason, Trouble } from '../../base/errors.ts';
import { beginLogin } from '../logins/kerberos.ts';

/** Sends one message of a login, and gives the broker's. */
type Exchange = (message: Buffer) => Promise<Buffer>;

/** RFC 4752's last word: no protection beyond that of TLS, and so no size of buffer. */
const NO_LAYER = Buffer.of(1, 0, 0, 0).toString('base64');

function mechanism(name: string, logIn: (exchange: Exchange, host: string) => Promise<void>): Mechanism {
  const authenticationProvider = ({ host, saslAuthenticate }: AuthenticationProviderArgs) => {
    const exchange: Exchange = async (message) => {
      const sized = Buffer.concat([Buffer.alloc(4), message]);
      sized.writeInt32BE(message.length);
      const response = { decode: (bytes: Buffer) => bytes.subarray(4), parse: (bytes: Buffer) => bytes };
      return (await saslAuthenticate({ request: { encode: () => sized }, response })) as Buffer;
    };
    return { authenticate: () => logIn(exchange, host).catch((error) => Promise.reject(marked(error))) };
  };
  return { mechanism: name, authenticationProvider };
}

/** Under kafkajs's name for it, a refusal ends a command at its start, and later counts as an outage. */
const marked = (error: unknown) =>
  error instanceof Trouble
    ? Object.assign(new Error(reason(error)), { name: 'KafkaJSSASLAuthenticationError' })
    : error;

export const gssapi = (service: string, principal: string | undefined): Mechanism =>
  mechanism('gssapi', async (exchange, host) => {
    const say = async (token: string | null) => (await exchange(Buffer.from(token ?? '', 'base64'))).toString('base64');
    const { client, token } = await beginLogin({ service, host, principal });
    let challenge = await say(token);
    while (!client.contextComplete) challenge = await say(await client.step(challenge));
    await client.unwrap(challenge);
    await say(await client.wrap(NO_LAYER));
  });

export const oauthBearer = (token: () => Promise<string> | string): Mechanism =>
  mechanism('oauthbearer', async (exchange) => {
    const complaint = await exchange(Buffer.from(`n,,\x01auth=Bearer ${await token()}\x01\x01`));
    // A broker that refuses a token answers with its reason, and not with an error.
    if (complaint.length > 0) throw new Trouble(`the broker refuses the token: ${complaint}`);
  });
