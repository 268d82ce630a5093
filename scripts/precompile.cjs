// Runs the common commands on its input, then saves what V8 compiled for them.
const { renameSync, writeFileSync } = require('node:fs');

process.argv.splice(2, 0, 'run', 'merge-lines | annotate-host | filter level=ERROR | stats --by level --of ms');
const { script, cache } = require('../bin/program.js');
process.on('exit', () => {
  writeFileSync(`${cache}.tmp`, script.createCachedData());
  renameSync(`${cache}.tmp`, cache);
});
