// The patterns of messages, as `explain` and `alert` need them.
import { unheard } from '../base/report.ts';
import type { Event } from '../reading/event.ts';
import { shapeOf } from './patterns/mask.ts';
import { Miner } from './patterns/miner.ts';

export { shapeOf };

/** What an event says, with each evident value masked. */
export function shapeOfEvent(event: Event): string {
  return shapeOf(event.message() ?? event.logged() ?? event.record.toString());
}

/** For each of some shapes, the pattern that `patterns` would show it under. */
export function patternsOf(shapes: readonly string[]): Map<string, string> {
  const miner = new Miner(unheard(), Number.POSITIVE_INFINITY);
  for (const shape of shapes) miner.add(shape, '', undefined);
  const texts = new Map(miner.patterns().map(({ id, text }) => [id, text]));
  return new Map(shapes.map((shape) => [shape, texts.get(miner.idFor(shape)) ?? shape]));
}
