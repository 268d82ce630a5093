// What we use of the optional package, so that types can be checked on a machine where it did not build.
declare module 'kerberos' {
  /** All tokens are in base64. */
  export interface KerberosClient {
    readonly contextComplete: boolean;
    step(challenge: string): Promise<string>;
    wrap(message: string): Promise<string>;
    unwrap(token: string): Promise<string>;
  }

  const kerberos: {
    GSS_MECH_OID_KRB5: number;
    GSS_MECH_OID_SPNEGO: number;
    initializeClient(service: string, options: { mechOID: number; principal?: string }): Promise<KerberosClient>;
  };
  export default kerberos;
}
