// Reads the window results that the Spark job keeps for a source.
import type { TimeRange } from '../../reading/time/instants.ts';
import { END_OF_TIME } from '../row.ts';
import type { Store } from '../store.ts';
import { HBaseStore } from './index.ts';
import type { Entry } from './table.ts';

const QUESTION_ROW = 'question';
const ID_BYTES = 8;

/** What the job was last asked to sum up. */
export interface Question {
  /** In hex. The rows of each question are kept apart under it. */
  readonly id: string;
  /** Milliseconds. */
  readonly window: number;
  readonly by: string[];
  readonly of: string[];
  readonly percentiles: number[];
  readonly top: number | null;
  /** The job's `--where`, as it was typed. */
  readonly where: string | null;
}

export interface WindowResults {
  readonly question: Question;
  /**
   * For each window that starts in the range, oldest first, its rows as `logkit stats --window` gives them: JSON, the
   * largest count first. The newest windows still grow.
   */
  windows(range: TimeRange, signal?: AbortSignal): AsyncGenerator<string[]>;
}

/** Undefined if the store is not HBase, or no job has kept windows for the source. */
export async function windowResults(store: Store, source: string): Promise<WindowResults | undefined> {
  if (!(store instanceof HBaseStore)) return undefined;
  const table = store.table('windows', source);
  const stored = await table.get(QUESTION_ROW);
  if (!stored) return undefined;
  const question: Question = JSON.parse(stored.toString());

  const keyAt = (time: number) => {
    const start = Buffer.allocUnsafe(8);
    start.writeBigInt64BE(BigInt(Math.min(END_OF_TIME, Math.max(0, Math.ceil(time)))));
    return Buffer.concat([Buffer.from(question.id, 'hex'), start]);
  };
  const startOf = ({ row }: Entry) => row.readBigInt64BE(1 + ID_BYTES);
  const ranked = (entries: Entry[]) =>
    entries
      .map(({ value }) => value.toString())
      .map((json) => ({ json, count: JSON.parse(json).count as number }))
      .sort((a, b) => b.count - a.count || (a.json < b.json ? -1 : 1))
      .slice(0, question.top ?? undefined)
      .map(({ json }) => json);

  return {
    question,
    async *windows({ since, until }, signal) {
      let open: Entry[] = [];
      for await (const page of table.scan({ bucket: 0, from: keyAt(since), to: keyAt(until), signal })) {
        for (const entry of page) {
          if (open.length > 0 && startOf(entry) !== startOf(open[0]!)) {
            yield ranked(open);
            open = [];
          }
          open.push(entry);
        }
      }
      if (open.length > 0) yield ranked(open);
    },
  };
}
