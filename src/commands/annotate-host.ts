import { hostname } from 'node:os';
import { Trouble } from '../base/errors.ts';
import { defineCommand, nonEmpty, toggle, value } from '../cli/declaration.ts';
import { FILES, KIND_FLAGS } from '../cli/flags/common.ts';
import { fileSource } from '../input/file-arguments.ts';
import { constantsStage } from '../transforms/constants.ts';
import { fullHostname, outwardAddress } from '../transforms/host.ts';

export default defineCommand({
  name: 'annotate-host',
  kind: 'transform',
  summary: "add this machine's name and address to each record",
  description: `
Adds hostname and ip. The address is the one that the default route leaves by, found without sending anything. If a
record has one of the fields already, its value moves to _hostname or _ip.`,
  args: [FILES],
  flags: {
    hostnameKey: value('KEY', 'the field for the name', nonEmpty, { default: 'hostname' }),
    ipKey: value('KEY', 'the field for the address', nonEmpty, { default: 'ip' }),
    noHostname: toggle('leave the name out'),
    noIp: toggle('leave the address out'),
    fqdn: toggle('use the fully qualified name'),
    hostname: value('NAME', 'use this name, as in a container', nonEmpty, { env: 'LOGKIT_HOSTNAME' }),
    interface: value('NAME', 'use the address of this network interface', nonEmpty),
    preserveExisting: toggle('leave a field alone if the record has it already'),
    raw: KIND_FLAGS.transform.raw,
  },
  examples: [
    ['Say where records came from', 'logkit tail --once app.log | logkit annotate-host'],
    ['Only the name, under another key', 'logkit annotate-host --no-ip --hostname-key host app.json'],
  ],
  async build({ args, flags, report }) {
    if (flags.noHostname && flags.noIp) throw new Trouble('--no-hostname and --no-ip leave nothing to add');
    if (flags.hostnameKey === flags.ipKey && !flags.noHostname && !flags.noIp)
      throw new Trouble('--hostname-key and --ip-key must differ');
    const name = flags.hostname ?? (flags.fqdn ? await fullHostname() : hostname());
    if (name === undefined) report.warn(`the resolver knows no longer name than ${hostname()}; using that`);
    const fields: [string, string][] = [];
    if (!flags.noHostname) fields.push([flags.hostnameKey, JSON.stringify(name ?? hostname())]);
    if (!flags.noIp) fields.push([flags.ipKey, JSON.stringify(await outwardAddress(flags.interface))]);
    return {
      source: fileSource(args, { raw: flags.raw, report }),
      stages: [constantsStage(fields, flags.preserveExisting)],
    };
  },
});
