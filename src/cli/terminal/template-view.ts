import type { Report } from '../../base/report.ts';
import { harmless } from '../../base/text.ts';
import type { Zone } from '../../base/zone.ts';
import type { View } from '../../delivery/standard-output.ts';
import { FieldWatch } from '../../language/filter/selector.ts';
import type { Template } from '../../language/template.ts';
import { Event } from '../../reading/event.ts';

/** A line of a template for each record. Only on a terminal are control characters spelled out. */
export function templateView(template: Template, zone: Zone, terminal: boolean, report: Report): View {
  const event = new Event({ zone }, report);
  const watch = new FieldWatch(template.needed, report, event);
  return {
    show(batch) {
      let text = '';
      watch.see(batch);
      for (event.open(batch); event.next(); ) text += `${template.renderLoosely(event, zone)}\n`;
      // A line of text must not pass for a mark in a later command.
      return terminal ? harmless(text) : text.replace(/^\{(?="@mark":)/gm, '{ ');
    },
    end() {
      watch.finish();
      return '';
    },
  };
}
