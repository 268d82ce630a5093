// Kerberos, through the system's GSSAPI library and the optional package `kerberos`.
import { resolve } from 'node:path';
import type { KerberosClient } from 'kerberos';
import { readNamed } from '../../base/credentials.ts';
import { reason, Trouble } from '../../base/errors.ts';

/** The key distribution centre, which gives out tickets, is away. */
export class KdcAway extends Error {}

const NO_PACKAGE =
  "Kerberos needs the optional package kerberos, which is not installed or not built. Install Kerberos's headers " +
  '(libkrb5-dev or krb5-devel) and a C++ compiler, then install logkit again';

/** Has the library get tickets with a keytab, and new ones before they expire. They stay in this process. */
export function useKeytab(path: string): void {
  if (!readNamed('--keytab', path).startsWith('\x05')) throw new Trouble(`--keytab ${path} is not a keytab`);
  process.env.KRB5_CLIENT_KTNAME = `FILE:${resolve(path)}`;
  process.env.KRB5CCNAME = 'MEMORY:logkit';
}

let turn: Promise<unknown> = Promise.resolve();

export interface Login {
  /** The first part of the server's principal, such as `kafka` or `HTTP`. */
  service: string;
  host: string;
  principal?: string | undefined;
  spnego?: boolean;
}

/** Begins a login, and gives its first token in base64. Throws `KdcAway`, or `Trouble`. */
export function beginLogin({
  service,
  host,
  principal,
  spnego,
}: Login): Promise<{ client: KerberosClient; token: string }> {
  // One at a time, since two that renewed the same ticket would empty the cache under each other.
  const begun = turn.then(async () => {
    const kerberos = await import('kerberos').then(
      (loaded) => loaded.default,
      () => Promise.reject(new Trouble(NO_PACKAGE)),
    );
    try {
      const mechOID = spnego ? kerberos.GSS_MECH_OID_SPNEGO : kerberos.GSS_MECH_OID_KRB5;
      const client = await kerberos.initializeClient(`${service}@${host}`, {
        mechOID,
        ...(principal && { principal }),
      });
      return { client, token: await client.step('') };
    } catch (error) {
      const why = reason(error).replace(/^.*(?:more information|inaccessible): |\0/gs, '');
      const problem = `Kerberos has no ticket for ${service}/${host}: ${why}`;
      if (/Cannot (contact|resolve)/.test(why)) throw new KdcAway(problem);
      // After a renewal has failed, the library waits half a minute before it asks again.
      if (/expired/.test(why) && process.env.KRB5_CLIENT_KTNAME)
        throw new KdcAway(`${problem}, and the KDC has not given a new one`);
      const advice = /^Server /.test(why)
        ? "Use the host's name as its principal has it"
        : `Run kinit, or name a keytab in ${spnego ? 'KRB5_CLIENT_KTNAME' : '--keytab'}`;
      throw new Trouble(`${problem}. ${advice}`);
    }
  });
  turn = begun.catch(() => {});
  return begun;
}
