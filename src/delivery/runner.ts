import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import { OutputClosed, Trouble } from '../base/errors.ts';
import type { Report } from '../base/report.ts';
import type { Part, Sink, Source, Stage } from './contracts.ts';
import type { Feed } from './feeds/feed.ts';
import { PipeReader } from './feeds/pipe-reader.ts';
import { sourceFeed } from './feeds/source-feed.ts';
import { StreamFeed } from './feeds/stream-feed.ts';
import { HealthKeeper } from './health/keeper.ts';
import type { HealthRecord } from './health/record.ts';
import { Outlet } from './marks/outlet.ts';
import { chain } from './marks/stage-chain.ts';
import { withoutOwnOutput } from './own-output.ts';
import { recordSink } from './standard-output.ts';

/** How long a stopped pipeline gets to deliver what it has read. */
export const GRACE_MS = 10_000;

export interface RunOptions {
  report: Report;
  /** Stops the source. The rest drains, within the grace period. */
  stop: AbortSignal;
  /** Gets the pipeline's health record at the start, at the end, and as it changes. */
  onHealth?: ((record: HealthRecord) => void) | undefined;
}

/** One input, its stages and one sink. */
export interface Pipeline {
  input: Source | Feed;
  stages: readonly Stage[];
  sink: Sink;
  /** The source's state file. If the key is absent, it is the one that was opened with the run's report. */
  state?: string | undefined;
}

/** Runs a pipeline until all is delivered, or throws. Either way its source, stages and sink are closed. */
export async function runPipeline(pipeline: Pipeline, { report, stop, onHealth }: RunOptions): Promise<void> {
  const { input, stages, sink, state } = { state: report.state, ...pipeline };
  const [feed, source] = 'confirm' in input ? [input] : [sourceFeed(input), input];
  const health = source && (state || onHealth) ? new HealthKeeper(report, state, onHealth) : undefined;
  let fail!: (error: unknown) => void;
  const failed = new Promise<never>((_, reject) => {
    fail = reject;
  });
  const halt = new AbortController();
  let grace: NodeJS.Timeout | undefined;
  const onStop = () => {
    halt.abort();
    grace ??= setTimeout(
      () => fail(new Trouble('stopped before everything was delivered; no position is saved for the rest')),
      GRACE_MS,
    );
  };
  stop.addEventListener('abort', onStop);

  const outlet = new Outlet(sink, { confirm: (mark) => feed.confirm(mark), fail }, report);
  const head = chain([withoutOwnOutput(report), ...stages], outlet, report);
  sink.open?.({ stop: onStop, fail });
  if (source?.bounded) sink.bound?.();
  const manner = { forwards: !!sink.forward, remote: !!sink.remote, eager: !!sink.eagerFlushes };
  const running = feed.run({ head, outlet, report, ...manner, pulse: health?.pulse, stop: halt.signal, fail });
  if (stop.aborted) onStop();
  let error = await Promise.race([running, failed]).then(
    () => undefined,
    (thrown: unknown) => thrown,
  );

  clearTimeout(grace);
  stop.removeEventListener('abort', onStop);
  error = await feed.close(error);
  const ending = halt.signal.aborted || feed.stopped ? 'stopped' : 'complete';
  // This is said while the state is still locked. A free lock with no ending beside it means a kill.
  health?.end(ending, error);
  if (error) halt.abort();
  for (const part of [source, ...stages, sink]) {
    try {
      await part?.close?.();
    } catch (thrown) {
      if (!error) health?.end(ending, thrown);
      error ??= thrown;
    }
  }
  if (error) throw error;
}

/** Runs commands' parts as the shell would run the commands, between standard input and output. */
export async function runParts(parts: readonly Part[], { report, stop, onHealth }: RunOptions): Promise<void> {
  const pipelines = connect(parts);
  const errors: unknown[] = [];
  const stops = pipelines.map(() => new AbortController());
  const stopAll = () => {
    for (const each of stops) each.abort();
  };
  stop.addEventListener('abort', stopAll);
  if (stop.aborted) stopAll();
  await Promise.all(
    pipelines.map((pipeline, index) =>
      runPipeline(pipeline, { report, stop: stops[index]!.signal, onHealth: index === 0 ? onHealth : undefined }).then(
        // A later command may have stopped the relay, and then what feeds the relay must stop too.
        () => parts.some(({ relay }) => relay === pipeline.input) && stops[index - 1]?.abort(),
        (error) => {
          errors.push(error);
          stopAll();
        },
      ),
    ),
  );
  if (errors.length > 0 && !(errors[0] instanceof OutputClosed)) throw errors[0];
}

function connect(parts: readonly Part[]): Pipeline[] {
  const pipelines: Pipeline[] = [];
  let input: Source | undefined;
  let state: string | undefined;
  let stages: Stage[] = [];
  const finish = (sink: Sink) => {
    pipelines.push({ input: input ?? stdinFeed(parts[0]), stages, sink, state });
    [input, state, stages] = [undefined, undefined, []];
  };
  for (const part of parts) {
    if (part.source) [input, state] = [part.source, part.relay ? undefined : part.state];
    stages.push(...(part.stages ?? []));
    if (part.sink) finish(part.sink);
    if (part.relay) [input, state] = [part.relay, part.state];
    if (part.relaySink) finish(part.relaySink);
  }
  const last = parts.at(-1);
  if (input || !last?.sink) finish(recordSink((last?.confirms ?? false) as boolean));
  return pipelines;
}

function stdinFeed({ raw, decoding }: Part = {}): Feed {
  const stats = fstatSync(0);
  const stream = stats.isFIFO() || stats.isSocket() ? new PipeReader(0) : process.stdin;
  return new StreamFeed(stream, { raw, decoding, piped: !stats.isFile(), terminal: isatty(0) });
}
