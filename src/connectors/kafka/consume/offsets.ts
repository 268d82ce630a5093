import type { Admin } from 'kafkajs';
import type { Report } from '../../../base/report.ts';
import { plural } from '../../../base/text.ts';

/** For each partition, named `topic-number`, the offset of the next message. */
export type Offsets = Map<string, number>;

export const nameOf = (topic: string, partition: number): string => `${topic}-${partition}`;

export function partsOf(name: string): { topic: string; partition: number } {
  const dash = name.lastIndexOf('-');
  return { topic: name.slice(0, dash), partition: Number(name.slice(dash + 1)) };
}

export interface Reading {
  topics: string[];
  group?: string | undefined;
  /** Where to start in a partition for which nothing is committed. A number is a time. */
  from: 'beginning' | 'end' | number;
}

/** What Kafka answers for a group that has committed nothing. */
const NO_COMMIT = -1;

/** Decides where each partition is to be read from, and keeps how far it has been read and committed. */
export class Bookmarks {
  /** Of the partitions that are ours now. */
  next: Offsets = new Map();
  committed: Offsets = new Map();
  /** As they were when this process first looked, so that nothing that arrives later is passed over. */
  private first: { starts: Offsets; ends: Offsets } | undefined;

  constructor(
    private readonly reading: Reading,
    private readonly report: Report,
  ) {}

  /** Whether all that was there at the start has been read. */
  get caughtUp(): boolean {
    return [...this.next].every(([name, offset]) => offset >= (this.first?.ends.get(name) ?? 0));
  }

  advance(name: string, offset: number): void {
    if (this.next.has(name)) this.next.set(name, offset);
  }

  /** The part of a position that is still ours and is past what is committed. */
  uncommitted(position: Offsets): Offsets {
    return new Map([...position].filter(([name, offset]) => offset > (this.committed.get(name) ?? offset)));
  }

  /** Asks Kafka what `assign` needs to know. */
  async survey(admin: Admin) {
    const { topics, group, from } = this.reading;
    const lows: Offsets = new Map();
    const highs: Offsets = new Map();
    const commits: Offsets = new Map();
    const timed: Offsets = new Map();
    const note = (into: Offsets, topic: string, found: { partition: number; offset: string }[]) => {
      for (const { partition, offset } of found) into.set(nameOf(topic, partition), Number(offset));
    };
    if (group !== undefined) {
      for (const { topic, partitions } of await admin.fetchOffsets({ groupId: group, topics }))
        note(commits, topic, partitions);
    }
    for (const topic of topics) {
      if (typeof from === 'number' && !this.first)
        note(timed, topic, await admin.fetchTopicOffsetsByTimestamp(topic, from));
      for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
        lows.set(nameOf(topic, partition), Number(low));
        highs.set(nameOf(topic, partition), Number(high));
      }
    }
    this.first ??= { starts: from === 'beginning' ? new Map() : from === 'end' ? highs : timed, ends: highs };
    return { lows, highs, commits };
  }

  /** Takes these partitions as ours. One that was ours already goes on from where it is, so that nothing repeats. */
  assign(names: string[], { lows, highs, commits }: Awaited<ReturnType<Bookmarks['survey']>>): void {
    const earlier = this.next;
    this.next = new Map();
    this.committed = new Map();
    for (const name of names) {
      const [low, high, commit] = [lows.get(name) ?? 0, highs.get(name) ?? 0, commits.get(name) ?? NO_COMMIT];
      if (commit >= 0 && !earlier.has(name) && typeof this.reading.from === 'number')
        this.report.warnOnce('--since is not used where the group has committed an offset; leave out --group to look');
      const known = Math.max(commit, earlier.get(name) ?? NO_COMMIT);
      const wanted = known >= 0 ? known : commit === NO_COMMIT ? (this.first?.starts.get(name) ?? low) : low;
      if (wanted < low)
        this.report.alert(`${name}: Kafka deleted up to ${plural(low - wanted, 'message')} before they were read`);
      if (wanted > high)
        this.report.alert(`${name} ends before offset ${wanted}. Was it made anew? Reading it from its beginning.`);
      this.next.set(name, wanted < low || wanted > high ? low : wanted);
      this.committed.set(name, wanted > high ? NO_COMMIT : commit);
    }
  }
}
