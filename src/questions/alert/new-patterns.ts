import type { Report } from '../../base/report.ts';
import { detached, plural } from '../../base/text.ts';
import { formatDuration } from '../../base/units.ts';
import type { Event } from '../../reading/event.ts';
import { patternsOf, shapeOfEvent } from '../message-patterns.ts';
import { type Change, STEPS, type Watch } from './rule.ts';

export const MAX_KNOWN = 20_000;
const LONGEST_EXAMPLE = 500;

interface Sighting {
  step: number;
  count: number;
  example: string;
}

export interface SavedPatterns {
  /** Patterns that come before this step are only learnt. */
  learnsUntil: number | null;
  known: string[];
  fresh: [shape: string, sighting: Sighting][];
  firing: [pattern: string, step: number][];
}

/** Fires for each pattern of message that has not been seen before, and resolves it a window later. */
export class PatternWatch implements Watch<SavedPatterns> {
  private learnsUntil: number | undefined;
  private readonly known: Set<string>;
  /** The shapes that have come since the last judgement. */
  private readonly fresh: Map<string, Sighting>;
  private readonly firing: Map<string, number>;

  constructor(
    private readonly window: number,
    private readonly report: Report,
    saved?: SavedPatterns,
  ) {
    this.learnsUntil = saved?.learnsUntil ?? undefined;
    this.known = new Set(saved?.known);
    this.fresh = new Map(saved?.fresh);
    this.firing = new Map(saved?.firing);
  }

  add(event: Event, step: number): void {
    const shape = shapeOfEvent(event);
    if (this.known.has(shape)) return;
    const earlier = this.fresh.get(shape);
    if (earlier) {
      earlier.count++;
      earlier.step = Math.min(earlier.step, step);
    } else if (this.fresh.size < MAX_KNOWN) {
      const example = detached((event.message() ?? String(event.record)).slice(0, LONGEST_EXAMPLE));
      this.fresh.set(detached(shape), { step, count: 1, example });
    } else this.report.alert(`over ${plural(MAX_KNOWN, 'new kind')} of message came at once; the rest are left out`);
  }

  /** Whatever comes from now on can be new. */
  stopLearning(): void {
    if (this.learnsUntil !== undefined) this.learnsUntil = 0;
  }

  judge(last: number): Change[] {
    const endOf = (step: number) => Math.round(((step + 1) * this.window) / STEPS);
    const changes: Change[] = [];
    for (const [pattern, { step, count, example }] of this.newPatterns()) {
      this.firing.set(pattern, step);
      const figures = { pattern, count, example };
      changes.push({ time: endOf(step), firing: true, group: '', figures, finding: `a new pattern: ${pattern}` });
    }
    for (const [pattern, step] of this.firing) {
      if (step + STEPS > last) continue;
      this.firing.delete(pattern);
      const figures = { pattern, since: new Date(endOf(step)).toISOString() };
      const finding = `known for ${formatDuration(this.window)}, and no longer new: ${pattern}`;
      changes.push({ time: endOf(step + STEPS), firing: false, group: '', figures, finding });
    }
    return changes;
  }

  rewind(step: number): void {
    for (const [pattern, began] of this.firing) this.firing.set(pattern, Math.min(began, step));
    if (this.learnsUntil !== undefined) this.learnsUntil = Math.min(this.learnsUntil, step + STEPS);
  }

  saved(): SavedPatterns {
    const { learnsUntil = null, known, fresh, firing } = this;
    return { learnsUntil, known: [...known], fresh: [...fresh], firing: [...firing] };
  }

  /** Learns the fresh shapes, and gives the patterns among them that no earlier shape has. */
  private newPatterns(): Map<string, Sighting> {
    const { known } = this;
    const found = new Map<string, Sighting>();
    const fresh = [...this.fresh].sort(([, a], [, b]) => a.step - b.step);
    this.fresh.clear();
    if (fresh.length === 0) return found;
    this.learnsUntil ??= fresh[0]![1].step + STEPS;
    const patterns = patternsOf([...known, ...fresh.map(([shape]) => shape)]);
    const old = new Set([...known].map((shape) => patterns.get(shape)));
    for (const [shape, sighting] of fresh) {
      const pattern = patterns.get(shape)!;
      if (sighting.step < this.learnsUntil) old.add(pattern);
      if (found.has(pattern)) found.get(pattern)!.count += sighting.count;
      else if (!old.has(pattern)) found.set(pattern, sighting);
      known.add(shape);
    }
    // The shapes that are forgotten first are those whose pattern has many others.
    const kept = new Map<string | undefined, number>();
    for (const shape of known.size > MAX_KNOWN ? known : []) {
      const pattern = patterns.get(shape);
      kept.set(pattern, (kept.get(pattern) ?? 0) + 1);
      if (kept.get(pattern)! > 20) known.delete(shape);
    }
    for (const shape of known) if (known.size > MAX_KNOWN) known.delete(shape);
    return found;
  }
}
