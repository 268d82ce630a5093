// Runs the bundle with the code that the build compiled for it, which saves parsing a megabyte at every start.
// V8 ignores that code if it came from another version of Node.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, '../dist/logkit.js');
const cache = `${filename}.cache`;
const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});
// A Script cannot use import(), so it is given ours.
script.runInThisContext()(require, filename, (name) => import(name));

module.exports = { script, cache };
