import { execFileSync } from 'node:child_process';
import { program } from '../../scripts/services/toolbox.js';

/** Makes a certificate for 127.0.0.1 that signs itself, as PEM files and as the stores that Java reads. */
export function certificate(base) {
  const files = { cert: `${base}.crt`, key: `${base}.key`, keystore: `${base}.p12`, truststore: `${base}.jks` };
  const password = 'only-for-tests';
  const openssl = program('openssl', { conda: 'openssl', debian: 'openssl' });
  const run = (command, line) => execFileSync(command, line.split(' '), { stdio: 'pipe' });
  const subject = '-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1';
  run(openssl, `req -x509 -newkey rsa:2048 -nodes ${subject} -keyout ${files.key} -out ${files.cert}`);
  return {
    ...files,
    password,
    forJava() {
      run(
        openssl,
        `pkcs12 -export -in ${files.cert} -inkey ${files.key} -out ${files.keystore} -passout pass:${password}`,
      );
      const store = `-keystore ${files.truststore} -storetype JKS -storepass ${password}`;
      run('keytool', `-importcert -noprompt -file ${files.cert} ${store}`);
      return this;
    },
  };
}
