import { resolve } from 'node:path';
import type { Zone } from '../../base/zone.ts';
import type { Event } from '../../reading/event.ts';
import { SPELLINGS, spellingIn } from '../../reading/formats/layer.ts';
import { Draft } from '../../records/draft.ts';

/**
 * An event as a line of a timeline shows it: its time on one clock, its level, its own words, and then the other fields
 * of its record and its headers. Its `file` is the argument that it came from.
 */
export function timelineRecord(zone: Zone): (event: Event, path: string) => string {
  const blank = ' '.repeat(zone.iso(Date.now()).length);
  return (event, path) => {
    const { record } = event;
    const time = event.time();
    const lead = { time: time === undefined ? blank : zone.iso(time), level: event.level(), message: event.message() };
    const draft = Draft.of(JSON.stringify({ ...lead, file: resolve(path) }));
    for (const layer of [record, ...event.layers().filter(({ wraps }) => wraps)]) {
      const shown = Object.values(SPELLINGS).map((names) => spellingIn(layer, names));
      for (const name of layer.keys()) {
        const isOurs = name.startsWith('@') || (name === 'file' && record.find('@id') >= 0);
        if (!isOurs && !shown.includes(name) && !Object.hasOwn(lead, name) && name !== '_time' && name !== '_level')
          draft.offer(name, layer.json(name) ?? 'null');
      }
    }
    return String(draft);
  };
}
