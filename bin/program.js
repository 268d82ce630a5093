// Runs a command's bundle with the code that the build compiled for it, which saves parsing a megabyte at every start.
// V8 ignores that code if it came from another version of Node.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

/** Parts of Node that take a millisecond or more to load, and that many commands import but few runs use. */
const SLOW_TO_LOAD =
  /^node:(?:child_process|crypto|dgram|dns\/promises|fs\/promises|https?|module|net|tls|tty|v8|worker_threads|zlib)$/;

/** The bundle reads a module's members where it uses them, so such a module is loaded at the first of those. */
function requireOnUse(name) {
  if (!SLOW_TO_LOAD.test(name)) return require(name);
  return Object.create(
    new Proxy({}, { get: (_, member) => (member === '__esModule' ? false : require(name)[member]) }),
  );
}

const dist = join(__dirname, '../dist');
const programs = new Map(JSON.parse(readFileSync(join(dist, 'programs.json'), 'utf8')));
const filename = join(dist, `${programs.get(process.argv[2]) ?? 'logkit'}.js`);
const cache = `${filename}.cache`;
const script = new Script(readFileSync(filename, 'latin1'), {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});
// A Script cannot use import(), so it is given ours.
script.runInThisContext()(requireOnUse, filename, (name) => import(name));

module.exports = { script, cache };
