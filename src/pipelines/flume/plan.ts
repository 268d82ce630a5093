import { Trouble } from '../../base/errors.ts';
import { KiB, MiB } from '../../base/units.ts';
import type { Agent, Component } from './config.ts';
import { type Flow, header } from './flow.ts';
import { interceptorSteps } from './interceptors.ts';
import { intoKafkaChannel, outOfKafkaChannel } from './kafka.ts';
import { onOneLine, option, type Step, stateFile, step } from './shell.ts';
import { sinkSteps } from './sinks.ts';
import { sourceSteps } from './sources.ts';

/** Ways from a source to a sink. */
const MAX_WAYS = 1000;
const MAX_BRANCHES = 64;
const MEMORY_TUNING = 'transactionCapacity keep-alive byteCapacity byteCapacityBufferPercentage';
const FILE_TUNING = `checkpointDir dataDirs useDualCheckpoints backupCheckpointDir checkpointInterval checkpointOnClose
  maxFileSize minimumRequiredSpace use-fast-replay use-log-replay-v1 memoryCapacity overflowCapacity overflowTimeout`;

export interface Pipeline {
  about: string;
  steps: Step[];
}

const isKafka = (channel: Component) => channel.type === 'kafkachannel';
const branch = (steps: Step[]) => option('to', onOneLine(steps));

/** Joins an agent's components into a pipeline for each source. */
export class Planner {
  private readonly channels: Map<string, Component>;
  private readonly sinks: Component[];
  private readonly groups: Component[];
  private readonly reached = new Set<Component>();
  private ways = 0;

  constructor(
    private readonly agent: Agent,
    private readonly modules: ReadonlyMap<string, string>,
  ) {
    const { root } = agent;
    this.channels = new Map(root.parts('channels', 'channel').map((channel) => [channel.name, channel]));
    this.sinks = root.parts('sinks', 'sink');
    this.groups = root.parts('sinkgroups', 'sink group');
  }

  pipelines(): Pipeline[] {
    const { root } = this.agent;
    const flowOf = (source: Component): Flow => ({ source, headers: new Set(), foreign: false, modules: this.modules });
    const pipelines = root.parts('sources', 'source').map((source) => {
      const flow = flowOf(source);
      const interceptors = source.parts('interceptors', 'interceptor');
      const steps = [
        ...sourceSteps(flow),
        ...interceptors.flatMap((each) => interceptorSteps(each, flow)),
        ...this.selector(flow),
      ];
      const through = interceptors.length > 0 ? `, through ${interceptors.map(({ name }) => name).join(', ')},` : '';
      return { about: `Source ${source.name}${through} into ${source.names('channels').join(' and ')}`, steps };
    });
    for (const channel of this.channels.values()) {
      if (!isKafka(channel) || this.sinksOf(channel).length === 0) continue;
      const steps = [outOfKafkaChannel(channel), ...this.drain(channel, flowOf(channel))];
      pipelines.push({ about: `Out of channel ${channel.name}`, steps });
    }
    for (const sink of this.sinks) if (!this.reached.has(sink)) sink.refuse('no source feeds its channel');
    if (pipelines.length === 0) root.refuse('it has no source');
    return pipelines;
  }

  /** From a source to its channels. */
  private selector(flow: Flow): Step[] {
    const { source } = flow;
    const selector = source.part('selector');
    const all = source.names('channels');
    const into = (name: string) => this.channel(name, flow);
    if (all.length === 0) source.refuse('channels is missing');
    if (all.length > MAX_BRANCHES) throw new Trouble(`${source.label} has over ${MAX_BRANCHES} channels`);
    for (const key of selector.keys().filter((each) => /^optional\b/.test(each)))
      selector.refuse(
        `${key} = ${selector.get(key)} has no equivalent: no branch drops events. Make the channel a required one.`,
      );
    if (/^multiplexing/.test(selector.type)) return [step('route', this.choices(selector, all, flow))];
    const balances = /^load_?balancing/.test(selector.type);
    if (balances) selector.needless('policy');
    else if (!/^(replicating|$)/.test(selector.type)) selector.refuseWhole([[/./, 'Choose with logkit route --when.']]);
    if (all.length < 2) return all[0] === undefined ? [['false']] : into(all[0]);
    return [
      step(
        'route',
        option('mode', balances && 'balance'),
        all.flatMap((name) => branch(into(name))),
      ),
    ];
  }

  /** A branch for each channel of a multiplexing selector. */
  private choices(selector: Component, all: string[], flow: Flow): string[] {
    const field = header(selector, { ...flow, headers: new Set() }, selector.get('header') ?? 'flume.selector.header');
    const mapping = selector.part('mapping');
    const mapped = mapping.keys().map((value) => [value, mapping.names(value)] as const);
    const fallback = selector.names('default');
    const quoted = (value: string) => `"${value.replaceAll('"', '\\"')}"`;
    const isAny = (entries: typeof mapped) => `${field} in (${entries.map(([value]) => quoted(value)).join(',')})`;
    for (const name of [...fallback, ...mapped.flatMap(([, names]) => names)])
      if (!all.includes(name)) selector.refuse(`${name} is not one of the source's channels`);
    if (mapped.some(([value]) => value === '' || value.includes('\\')))
      selector.refuse('a mapped value is empty or has a backslash');
    selector.note(`if an event has no header ${field}, a field of that name in its text counts`);
    const branches = all.flatMap((name) => {
      const isFallback = fallback.includes(name);
      const deciding = mapped.filter(([, names]) => names.includes(name) !== isFallback);
      if (deciding.length === 0 && !isFallback) return [];
      const when = deciding.length > 0 && (isFallback ? `not ${isAny(deciding)}` : isAny(deciding));
      return [[...option('when', when), ...branch(this.channel(name, flow))].join(' ')];
    });
    if (branches.length === 0) selector.refuse('it chooses no channel');
    return branches;
  }

  private channel(name: string, flow: Flow): Step[] {
    const channel = this.channels.get(name);
    if (!channel) {
      flow.source.refuse(`${name} is not one of the agent's channels`);
      return [['false']];
    }
    if (isKafka(channel)) return [intoKafkaChannel(channel, flow)];
    if (/^memory(channel)?$/.test(channel.type)) {
      channel.needless(`capacity ${MEMORY_TUNING}`);
      return this.drain(channel, flow);
    }
    if (!/^(file|spillablememory|jdbc)(channel)?$/.test(channel.type))
      channel.refuseWhole([[/./, 'logkit buffer is a queue on disk.']]);
    const size = Math.min(Math.max(64, Math.ceil((channel.count('capacity', 1_000_000) * KiB) / MiB)), MiB);
    channel.needless(`${MEMORY_TUNING} ${FILE_TUNING}`);
    channel.note(
      "events that are still in Flume's channel are not read, so let it run empty first; --max-size allows 1 KiB an event",
    );
    const buffer = step('buffer', option('max-size', `${size}MiB`), stateFile(flow.source.name, name, 'queue'));
    return [buffer, ...this.drain(channel, flow)];
  }

  private sinksOf(channel: Component): Component[] {
    return this.sinks.filter((sink) => sink.get('channel') === channel.name);
  }

  /** From a channel to its sinks, which share its events unless a group says otherwise. */
  private drain(channel: Component, flow: Flow): Step[] {
    const sinks = this.sinksOf(channel);
    this.ways += sinks.length;
    if (this.ways > MAX_WAYS || sinks.length > MAX_BRANCHES)
      throw new Trouble(
        `it has over ${MAX_WAYS} ways from a source to a sink, or over ${MAX_BRANCHES} sinks on a channel`,
      );
    if (sinks.length === 0) channel.refuse('no sink takes from it');
    for (const sink of sinks) this.reached.add(sink);
    const alone = new Map(sinks.map((sink) => [sink.name, sinkSteps(sink, flow)]));
    const grouped: Step[][] = [];
    for (const group of this.groups) {
      const members = group.names('sinks').filter((name) => alone.has(name));
      if (members.length === 0) continue;
      if (members.length < group.names('sinks').length)
        group.refuse('its sinks must be on one channel, and in no other group');
      const mode = this.arrange(group.part('processor'), members);
      grouped.push(
        routed(
          mode,
          members.map((name) => alone.get(name)!),
        ),
      );
      for (const name of members) alone.delete(name);
    }
    return routed('balance', [...grouped, ...alone.values()]);
  }

  /** Sorts a group's sinks by priority, and gives its mode. */
  private arrange(processor: Component, members: string[]): string {
    processor.needless('maxpenalty backoff selector selector.maxTimeOut');
    if (/^load_?balanc/.test(processor.type)) return 'balance';
    if (!/^(failover|default|$)/.test(processor.type))
      processor.refuseWhole([[/./, 'logkit route balances and fails over.']]);
    const priorities = new Map(members.map((name) => [name, processor.count(`priority.${name}`, 0)]));
    members.sort((a, b) => priorities.get(b)! - priorities.get(a)!);
    return 'failover';
  }
}

function routed(mode: string, branches: Step[][]): Step[] {
  return branches.length > 1
    ? [step('route', option('mode', mode), branches.flatMap(branch))]
    : (branches[0] ?? [['false']]);
}
