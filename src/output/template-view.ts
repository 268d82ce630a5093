import type { Report } from '../base/report.ts';
import { harmless } from '../base/text.ts';
import type { Zone } from '../base/zone.ts';
import { FieldWatch } from '../expression/selector.ts';
import type { Template } from '../expression/template.ts';
import { LogRecord } from '../pipe/record.ts';
import type { View } from '../pipe/stdio.ts';

/** A line of a template for each record. Only on a terminal are control characters spelled out. */
export function templateView(template: Template, zone: Zone, terminal: boolean, report: Report): View {
  const watch = new FieldWatch(template.needed, report);
  return {
    show(batch) {
      let text = '';
      watch.see(batch);
      for (const record = new LogRecord(batch); record.next(); ) text += `${template.renderLoosely(record, zone)}\n`;
      // A line of text must not pass for a mark in a later command.
      return terminal ? harmless(text) : text.replace(/^\{(?="@mark":)/gm, '{ ');
    },
    end() {
      watch.finish();
      return '';
    },
  };
}
