import { ROOT } from './sandbox.js';

/** The files that documented examples name. */
export const EXAMPLE_FILES = `
  for kind in app access json; do node ${ROOT}/bench/make-logs.mjs $kind logs --events 600 --files 2 > /dev/null; done
  touch -d '1 minute ago' logs/*/*
  cp -p logs/20260101/app.log logs/20260101/access.log . && cp logs/20260101/json.log app.json
  logkit tail --once --state app.state app.log > /dev/null`;

/** The command lines in a page's `sh` blocks. */
export function examplesIn(markdown) {
  return [...markdown.matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) =>
    block.split(/(?<![\\|])\n/).filter((line) => /^[^#\s]/.test(line)),
  );
}
