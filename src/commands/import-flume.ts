import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { reason, Trouble } from '../base/errors.ts';
import { formatSize, MiB } from '../base/units.ts';
import { defineCommand, nonEmpty, pair, repeated, value } from '../cli/declaration.ts';
import { print } from '../delivery/standard-output.ts';

const MAX_SIZE = MiB;

export default defineCommand({
  name: 'import-flume',
  kind: 'operation',
  summary: "turn a Flume agent's configuration into a shell script",
  description: `
Prints a commented bash script that does what the agent did, with a pipeline for each source. A Taildir source starts
at Flume's saved positions, so the move repeats nothing. Settings that work differently or are not needed are listed at
the top of the script.

What cannot be translated, such as a Java class, morphlines or HDFS, is named with what to use instead, on standard
error and in the script. The exit status is then 1, and the script refuses to start until you have edited it. For an
interceptor of your own, write a module for logkit map and name it with --map; it gets the interceptor's settings as
its options. docs/flume.md has each component and its equivalent.`,
  args: [{ name: '<FILE>', help: "the agent's configuration, as Java properties" }],
  flags: {
    agent: value('NAME', 'the agent, if the file has several', nonEmpty),
    map: repeated('CLASS=MODULE', "put logkit map MODULE in the place of an interceptor's class", pair),
  },
  examples: [['Write the script, to read before you run it', 'logkit import-flume flume.conf > agent.sh']],
  sections: {
    Limits: `
The file is UTF-8, of up to 1 MiB, with up to 200 components of a kind. Variables such as \${env:NAME} are filled in
at the import. Passwords and key stores of Kafka and Avro never go into the script.`,
  },
  async run({ args: [file = ''], flags, report }) {
    const { importAgent } = await import('../pipelines/flume/script.ts');
    const bytes = await buffer(createReadStream(file, { end: MAX_SIZE })).catch((error) => {
      throw new Trouble(`cannot read ${file}: ${reason(error)}`);
    });
    try {
      if (bytes.length > MAX_SIZE) throw new Trouble(`it is over ${formatSize(MAX_SIZE)}. Is it a configuration?`);
      const modules = flags.map.map(([type, module]) => [type, resolve(module)] as const);
      const { script, problems } = importAgent(bytes.toString(), { ...flags, modules, environment: process.env });
      for (const problem of problems) report.alert(`not translated: ${problem}`);
      await print(script);
    } catch (error) {
      throw error instanceof Trouble ? new Trouble(`${file}: ${error.message}`) : error;
    }
  },
});
