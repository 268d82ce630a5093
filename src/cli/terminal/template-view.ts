import type { Report } from '../../base/report.ts';
import { harmless } from '../../base/text.ts';
import type { View } from '../../delivery/contracts.ts';
import { FieldWatch } from '../../language/field-watch.ts';
import type { Template } from '../../language/template.ts';
import { Event } from '../../reading/event.ts';
import type { ParseOptions } from '../../reading/formats/line-parser.ts';

/** A line of a template for each record. Only on a terminal are control characters spelled out. */
export function templateView(template: Template, parsing: ParseOptions, terminal: boolean, report: Report): View {
  const { zone } = parsing;
  const event = new Event(parsing, report);
  const watch = new FieldWatch(template.needed, report);
  return {
    show(batch) {
      let text = '';
      watch.see(batch, event);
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
