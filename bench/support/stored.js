// A store of `make-logs.mjs app` events, kept in the cache for every benchmark that searches one.
import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../../scripts/services/toolbox.js';
import { inScratch, logs, timePipeline } from './measure.js';

export const SOURCE = 'app';

const folderOf = (events) => join(CACHE, 'bench', `store-${events}`);

/**
 * Builds the store afresh. Gives its `folder`, the timing of the `writing` pipeline, which waits for its compactor, the
 * seconds until the last event was `confirmed`, and the timing of `compacting` the rest.
 */
export async function buildStore(events) {
  const folder = folderOf(events);
  const work = `${folder}.part`;
  const glob = `${logs('app', events)}/*/app.log`;
  rmSync(work, { recursive: true, force: true });
  const [writing, confirmed] = await inScratch(async (cwd) => {
    const startedAt = Date.now();
    const timing = await timePipeline(
      [
        `logkit tail --once --state state '${glob}'`,
        "logkit merge-lines --pattern '^\\d'",
        `logkit to-store --store ${work} --source ${SOURCE} --tz UTC`,
      ],
      { cwd },
    );
    return [timing, (statSync(join(cwd, 'state')).mtimeMs - startedAt) / 1000];
  });
  const compacting = await timePipeline([`logkit store compact --store ${work}`]);
  rmSync(folder, { recursive: true, force: true });
  renameSync(work, folder);
  return { folder, writing, confirmed, compacting };
}

/** The folder of a compacted store whose source `app` has so many events, 7 ms apart from 2026-01-01T00:00Z on. */
export async function storedLogs(events) {
  return existsSync(folderOf(events)) ? folderOf(events) : (await buildStore(events)).folder;
}
