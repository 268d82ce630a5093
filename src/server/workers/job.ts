import type { Report } from '../../base/report.ts';
import type { Store } from '../../store/store.ts';
import type { Settings } from '../settings.ts';

/** What a task works with. */
export interface Job {
  settings: Settings;
  store: Store;
  report: Report;
  signal: AbortSignal;
  /** The first things that were said to `report`. */
  warnings: string[];
  onWarning(hear: (warning: string) => void): void;
  /** Sends a piece at once, without waiting. */
  tell(piece: string): void;
  /** Sends a piece of the answer, and waits until there is room for another. */
  emit(piece: string): Promise<void>;
}

export type Task<Input, Result> = (input: Input, job: Job) => Promise<Result>;

export interface OfSource {
  source: string;
}
