import { harmless } from '../../base/text.ts';
import { Zone } from '../../base/zone.ts';
import type { View } from '../../delivery/contracts.ts';
import { colours } from './colours.ts';

/** A line for each alert: its time on the zone's clock, and its message, which says all that its other fields do. */
export async function alertView(zone = Zone.local): Promise<View> {
  const chalk = await colours();
  return {
    show(batch) {
      let text = '';
      for (let number = 0; number < batch.count; number++) {
        const { time, alert, message } = JSON.parse(batch.line(number).toString());
        const paint = alert === 'firing' ? chalk.red : chalk.green;
        text += `${chalk.dim(zone.iso(Date.parse(time)))} ${paint(harmless(message).replaceAll('\n', ' '))}\n`;
      }
      return text;
    },
  };
}
