import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Admin, type Consumer, type EachBatchPayload, Kafka, logLevel } from 'kafkajs';
import { Alarm } from '../../../base/alarm.ts';
import { reason, Trouble } from '../../../base/errors.ts';
import { nearest } from '../../../base/nearest.ts';
import type { Report } from '../../../base/report.ts';
import { MiB } from '../../../base/units.ts';
import type { Emit, Progress, Source } from '../../../delivery/contracts.ts';
import { Outage } from '../../../delivery/sinks/outage.ts';
import { Cluster } from '../cluster.ts';
import { registerCodecs } from '../codecs.ts';
import { mendFetching, mendKafkajs, Refused } from '../internals.ts';
import type { KafkaSettings } from '../settings.ts';
import { type MessageOptions, MessageReader } from './messages.ts';
import { Bookmarks, nameOf, type Offsets, partsOf, type Reading } from './offsets.ts';

/** How long a fetched batch waits for room before fetching is paused. No heartbeat goes out meanwhile. */
const PATIENCE_MS = 1000;
const LAST_COMMIT_MS = 8000;
const LEAVE_MS = 3000;
/** An outage is over once a message is read, or the group has kept us this long. */
const STEADY_MS = 10_000;

export interface KafkaSourceOptions extends Reading, MessageOptions {
  settings: KafkaSettings;
  once: boolean;
  sessionTimeout: number;
  retryFor?: number | undefined;
}

/** One membership of the group. After any failure it is given up for a new one. */
interface Session {
  admin: Admin;
  consumer: Consumer;
  joins: number;
  /** Whether it has been told where to read since it last joined. */
  placed: boolean;
  error?: unknown;
}

/** Reads topics as a member of a group. With no group it joins one of its own, and commits nothing. */
export class KafkaSource implements Source<Offsets> {
  readonly bounded: boolean;
  readonly progress: Progress<Offsets> | undefined;
  private readonly bookmarks: Bookmarks;
  private readonly reader: MessageReader;
  private readonly outage: Outage;
  private readonly changed = new Alarm();
  private session: Session | undefined;
  private emitting = false;
  private stalled = false;
  private over = false;
  /** Once Kafka has let us in, a refused login is an outage, as when a ticket cannot be renewed for a while. */
  private admitted = false;
  /** The partitions whose last fetch left more on the broker. */
  private readonly behind = new Set<string>();

  constructor(
    private readonly options: KafkaSourceOptions,
    private readonly report: Report,
  ) {
    mendKafkajs();
    mendFetching();
    registerCodecs();
    const bookmarks = new Bookmarks(options, report);
    this.bookmarks = bookmarks;
    this.reader = new MessageReader(options, report);
    this.outage = new Outage(report, options.retryFor);
    this.bounded = options.once;
    if (options.once) this.outage.bound();
    if (options.group === undefined) return;
    this.progress = {
      seeks: false,
      unsaved: () => bookmarks.uncommitted(bookmarks.next).size > 0,
      checkpoint: () => ({ position: new Map(bookmarks.next), behind: this.behind.size > 0 ? ['*'] : [] }),
      save: (position) => this.save(position),
    };
  }

  async run(emit: Emit, stop: AbortSignal): Promise<void> {
    stop.addEventListener('abort', this.changed.ring);
    const done = () => stop.aborted || (this.bounded && this.session?.placed === true && this.bookmarks.caughtUp);
    try {
      while (!done()) {
        const session = this.join(emit);
        await this.changed.until(() => done() || session.error !== undefined);
        if (done()) break;
        const problem = this.explained(session.error);
        if (problem instanceof Trouble) throw problem;
        await this.close();
        await this.changed.until(done, this.outage.failed(problem));
      }
    } finally {
      // The membership lasts until `close`, since the last commit needs it.
      this.over = true;
      this.behind.clear();
      this.throttle();
    }
  }

  async close(): Promise<void> {
    const { session } = this;
    if (!session) return;
    this.session = undefined;
    const left = Promise.allSettled([session.consumer.disconnect(), session.admin.disconnect()]);
    await Promise.race([left, sleep(LEAVE_MS, undefined, { ref: false })]);
  }

  private join(emit: Emit): Session {
    const { settings, topics, group, sessionTimeout } = this.options;
    const fail = (error: unknown) => {
      session.error ??= error;
      session.placed = false;
      this.changed.ring();
    };
    const kafka = new Kafka({
      ...settings,
      connectionTimeout: 8000,
      retry: { retries: 2 },
      logLevel: logLevel.ERROR,
      // kafkajs moves on from a deleted offset with only this line in its log. A new session counts what is missing.
      logCreator: () => (entry) => {
        if (entry.log.message.startsWith('Offset out of range')) fail(new Error('an offset is no longer in Kafka'));
      },
    });
    const consumer = kafka.consumer({
      groupId: group ?? `logkit-look-${randomBytes(8).toString('hex')}`,
      sessionTimeout,
      heartbeatInterval: Math.min(1000, sessionTimeout / 4),
      maxWaitTimeInMs: 250,
      maxBytes: 4 * MiB,
      allowAutoTopicCreation: false,
      retry: { retries: 3, restartOnFailure: async () => false },
    });
    const session: Session = { admin: kafka.admin(), consumer, joins: 0, placed: false };
    this.session = session;
    consumer.on(consumer.events.CRASH, ({ payload }) => fail(payload.error));
    consumer.on(consumer.events.STOP, () => {
      session.placed = false;
    });
    consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => this.place(session, payload.memberAssignment).catch(fail));
    consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload: { batchSize, topic, partition, lastOffset } }) => {
      // Such a batch held only the markers of transactions, or what they aborted.
      if (batchSize === 0 && this.takes(session)) this.advance(nameOf(topic, partition), Number(lastOffset) + 1, false);
    });
    const start = async () => {
      await this.findTopics();
      await Promise.all([session.admin.connect(), consumer.connect()]);
      await consumer.subscribe({ topics, fromBeginning: true });
      const eachBatch = (payload: EachBatchPayload) => this.take(session, payload, emit);
      if (this.session === session) await consumer.run({ autoCommit: false, eachBatchAutoResolve: false, eachBatch });
    };
    start().catch(fail);
    return session;
  }

  /** Asks for all topics, since asking for one by name may create it. */
  private async findTopics(): Promise<void> {
    const cluster = new Cluster(this.options.settings);
    const all = (await cluster.describe([]).finally(() => cluster.close())).map(({ topic }) => topic);
    const missing = this.options.topics.find((topic) => !all.includes(topic));
    if (missing === undefined) return;
    const near = nearest(missing, all);
    const problem = `Kafka shows us no topic ${missing}${near.length > 0 ? ` (it has ${near.join(', ')})` : ''}`;
    throw this.bounded ? new Trouble(`${problem}. Check --topic.`) : new Error(problem);
  }

  /** Holds fetching back after a join, until it is known where each partition starts. */
  private async place(session: Session, assignment: Record<string, number[]>): Promise<void> {
    const join = ++session.joins;
    session.placed = false;
    this.throttle();
    const survey = await this.bookmarks.survey(session.admin);
    if (session !== this.session || join !== session.joins || session.error) return;
    const names = Object.entries(assignment).flatMap(([topic, all]) => all.map((number) => nameOf(topic, number)));
    this.bookmarks.assign(names, survey);
    this.behind.clear();
    for (const [name, offset] of this.bookmarks.next) session.consumer.seek({ ...partsOf(name), offset: `${offset}` });
    session.placed = true;
    this.admitted = true;
    // To have joined proves little, since the first fetch may fail as the last one did.
    setTimeout(() => session.placed && session === this.session && this.outage.succeeded(), STEADY_MS).unref();
    this.report.note(`reading ${names.join(', ') || 'nothing: other members of the group have every partition'}`);
    this.throttle();
    this.changed.ring();
  }

  private takes(session: Session): boolean {
    return session === this.session && session.placed && !this.stalled && !this.over;
  }

  /** A paused consumer goes on with its heartbeats and rebalances, so a blocked pipeline keeps its place in the group. */
  private throttle(): void {
    const { session } = this;
    if (!session || session.joins === 0 || session.error) return;
    const topics = this.options.topics.map((topic) => ({ topic }));
    try {
      if (this.takes(session)) session.consumer.resume(topics);
      else session.consumer.pause(topics);
    } catch {
      // The consumer has stopped, and its CRASH is on the way.
    }
  }

  /** A batch that is not taken is not resolved, so it is fetched again. */
  private async take(session: Session, { batch, resolveOffset, isStale }: EachBatchPayload, emit: Emit): Promise<void> {
    if (this.takes(session) && !(await this.changed.until(() => !this.emitting, PATIENCE_MS))) {
      this.stalled = true;
      this.throttle();
    }
    if (!this.takes(session) || isStale()) return;
    const records = this.reader.read(batch);
    resolveOffset(batch.lastOffset());
    this.advance(nameOf(batch.topic, batch.partition), Number(batch.lastOffset()) + 1, batch.offsetLag() !== '0');
    this.emitting = true;
    emit(records).then(
      () => {
        this.emitting = false;
        if (this.stalled) {
          this.stalled = false;
          this.throttle();
        }
        this.changed.ring();
      },
      (error) => {
        session.error = new Trouble(reason(error));
        this.changed.ring();
      },
    );
  }

  private advance(name: string, offset: number, more: boolean): void {
    this.bookmarks.advance(name, offset);
    this.outage.succeeded();
    if (more) this.behind.add(name);
    else this.behind.delete(name);
    this.changed.ring();
  }

  /** While reading, a commit that fails is simply made at a later mark. The last one has no later mark. */
  private async save(position: Offsets): Promise<void> {
    const deadline = performance.now() + LAST_COMMIT_MS;
    for (;;) {
      try {
        return await this.commit(this.bookmarks.uncommitted(position));
      } catch (error) {
        const problem = this.explained(error);
        if (problem instanceof Trouble) throw problem;
        if (!this.over) return this.report.note(`a commit is put off: ${problem}`);
        if (performance.now() > deadline)
          throw new Trouble(`cannot commit: ${problem}. The next run will repeat the last records.`);
        await sleep(200);
      }
    }
  }

  private async commit(offsets: Offsets): Promise<void> {
    if (offsets.size === 0) return;
    const { session } = this;
    const { committed } = this.bookmarks;
    if (session?.placed)
      await session.consumer.commitOffsets([...offsets].map(([name, at]) => ({ ...partsOf(name), offset: `${at}` })));
    // A consumer that is stopping commits nothing, and does not say so.
    if (!session?.placed) throw new Error('we are not in the group now');
    for (const [name, offset] of offsets) committed.set(name, offset);
  }

  /** A `Trouble` if trying again cannot help, else the problem in words. */
  private explained(error: unknown): Trouble | string {
    let cause = error as Error & { type?: string };
    while (cause.cause instanceof Error) cause = cause.cause;
    if (cause instanceof Trouble) return cause;
    if (cause instanceof Refused && !this.admitted) return new Trouble(cause.message);
    const advice = ADVICE[cause.type ?? ''];
    return advice ? new Trouble(`Kafka refuses: ${cause.message}. ${advice}`) : reason(cause);
  }
}

const ADVICE: Record<string, string> = {
  TOPIC_AUTHORIZATION_FAILED: 'Ask for the right to read the topic.',
  GROUP_AUTHORIZATION_FAILED:
    'Ask for the right to use the group; without --group, those that start with logkit-look-.',
  INCONSISTENT_GROUP_PROTOCOL: 'Another kind of client is in the group. Stop it first, or give another --group.',
  INVALID_SESSION_TIMEOUT: 'Give another --session-timeout.',
};
