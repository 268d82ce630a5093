import type { Report } from '../../base/report.ts';
import type { Stage } from '../../delivery/contracts.ts';
import { Batch } from '../../records/batch.ts';
import { type ChoiceOptions, ChosenEvents } from '../chosen-events.ts';

/** Gives for each event a record of these fields, in this order, less those that it lacks. */
export function selectStage(fields: readonly string[], reading: ChoiceOptions, report: Report): Stage {
  const chosen = new ChosenEvents(reading, fields, report);
  const keys = fields.map((field) => `,${JSON.stringify(field)}:`);
  return {
    push(batch) {
      let lines = '';
      const taken = chosen.visit(batch, (event) => {
        let members = '';
        for (let at = 0; at < fields.length; at++) {
          const json = event.json(fields[at]!);
          if (json !== undefined) members += keys[at] + json;
        }
        lines += `{${members.slice(1)}}\n`;
        return true;
      });
      report.count('dropped', batch.count - taken);
      return new Batch(Buffer.from(lines));
    },
    end() {
      chosen.finish();
      return Batch.empty;
    },
  };
}
