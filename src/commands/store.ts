import { Trouble } from '../base/errors.ts';
import { formatSize } from '../base/units.ts';
import { choice, defineCommand } from '../cli/declaration.ts';
import { tableDrawer } from '../cli/terminal/rows.ts';
import { print } from '../delivery/standard-output.ts';
import { DataFile, dataFolder } from '../server/data.ts';
import { dataFlags } from '../server/flags.ts';
import { endRightsOfDropped } from '../server/sources/dropped.ts';
import { defaultStore, openStore } from '../store/open.ts';
import { checkSources, sourceNames } from '../store/search/search.ts';
import { type SourceInfo, sourceName } from '../store/store.ts';

const ACTIONS = ['list', 'compact', 'drop'];

const iso = (time: number | undefined) => (time === undefined ? undefined : new Date(time).toISOString());

function asJson({ name, events, bytes, first, last }: SourceInfo): string {
  const row = { source: name, events, bytes, first: iso(first), last: iso(last) };
  return `${JSON.stringify(row, (_, value) => value ?? null)}\n`;
}

async function asTable(sources: SourceInfo[]): Promise<string> {
  const rows = sources.map(({ name, events, bytes, first, last }) => [
    name,
    events?.toString(),
    bytes === undefined ? undefined : formatSize(bytes),
    iso(first),
    iso(last),
  ]);
  return (await tableDrawer())(['source', 'events', 'size', 'first', 'last'], rows);
}

export default defineCommand({
  name: 'store',
  kind: 'operation',
  summary: "list, compact or drop a store's sources",
  description: `
    list     each source's events, size on disk, and first and last times
    compact  merge, compress and index now what to-store would in time
    drop     delete the named sources for good, and end the rights that users of serve have on them

list and compact take every source if none is named. All three are safe beside writers and readers. list counts the
copies that a replay made until they are compacted; logkit query --count never does.`,
  args: [
    { name: '<ACTION>', help: ACTIONS.join(', '), choices: ACTIONS },
    { name: '[SOURCE...]', help: 'the names given to to-store --source' },
  ],
  flags: {
    ...dataFlags,
    output: choice(['auto', 'table', 'json'], 'the form of the list; auto is a table on a terminal', {
      default: 'auto',
    }),
  },
  examples: [
    ['See what is stored', 'logkit store list'],
    ['Make it as small as it gets', 'logkit store compact'],
    ['Delete a source', 'logkit store drop payments'],
  ],
  sections: {
    'Exit status':
      '0 if all is done, 1 if compact left a damaged file alone or drop could not end a right, 2 on trouble.',
  },
  async run({ args: [action = '', ...given], flags, report, terminal }, stop) {
    if (!ACTIONS.includes(action)) throw new Trouble(`there is no action '${action}'. Choose ${ACTIONS.join(', ')}.`);
    if (action === 'drop' && given.length === 0) throw new Trouble('name the source: logkit store drop SOURCE');
    const named = given.map(sourceName);
    const store = await openStore(flags.store, report);
    try {
      if (named.length > 0) await checkSources(store, named);
      const names = named.length > 0 ? named : await sourceNames(store);
      if (names.length === 0) return report.warn(`nothing is stored in ${store.location}`);
      if (action === 'list') {
        const sources = (await store.sources()).filter(({ name }) => names.includes(name));
        const table = flags.output === 'table' || (flags.output === 'auto' && terminal);
        return await print(table ? await asTable(sources) : sources.map(asJson).join(''));
      }
      if (action === 'compact' && !store.compact) return report.warn(`${store.location} compacts itself`);
      const serverData = new DataFile(dataFolder(flags.store ?? defaultStore(), flags.data));
      if (action === 'drop') for (const name of names) await endRightsOfDropped(serverData, name, report);
      for (const name of names) await (action === 'drop' ? store.drop(name) : store.compact?.(name, stop));
    } catch (error) {
      throw stop.aborted ? new Trouble('stopped before it was done; nothing is lost') : error;
    } finally {
      await store.close();
    }
  },
});
