// Runs a command as bin/logkit does, then saves all that V8 has compiled, in this run and in those before it.
const { renameSync, writeFileSync } = require('node:fs');
const { script, cache } = require('../bin/program.js');

process.on('exit', () => {
  writeFileSync(`${cache}.tmp`, script.createCachedData());
  renameSync(`${cache}.tmp`, cache);
});
