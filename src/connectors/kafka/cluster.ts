import { reason } from '../../base/errors.ts';
import { BrokerLink, type Metadata, Refused, type TopicMetadata } from './internals.ts';
import type { KafkaSettings } from './settings.ts';

/** Knows the brokers of a cluster and keeps a link to each, made again whenever one has failed. */
export class Cluster {
  private readonly addresses = new Map<number, string>();
  private readonly links = new Map<number, BrokerLink>();
  /** A link of its own, so that a question never waits behind a slow write. */
  private informer: BrokerLink | undefined;
  private asking: Promise<unknown> = Promise.resolve();

  constructor(private readonly settings: KafkaSettings) {}

  /** Asks the broker that last answered, else the first of all the others to answer. */
  describe(topics: string[]): Promise<TopicMetadata[]> {
    const answer = this.asking.then(async () => {
      const known =
        this.informer?.closed === false ? await this.informer.metadata(topics).catch(() => undefined) : undefined;
      const { brokers, topicMetadata } = known ?? (await this.askAll(topics));
      for (const { nodeId, host, port } of brokers)
        this.addresses.set(nodeId, `${host.includes(':') ? `[${host}]` : host}:${port}`);
      return topicMetadata;
    });
    this.asking = answer.catch(() => {});
    return answer;
  }

  /** Undefined if no such broker is known. */
  link(id: number): BrokerLink | undefined {
    const address = this.addresses.get(id);
    const link = this.links.get(id);
    if (address === undefined || (link?.address === address && !link.closed)) return link;
    link?.close();
    return this.links.set(id, new BrokerLink(address, this.settings)).get(id);
  }

  close(): void {
    for (const link of [this.informer, ...this.links.values()]) link?.close();
  }

  private async askAll(topics: string[]): Promise<Metadata> {
    const addresses = new Set([...this.settings.brokers, ...[...this.addresses.values()].slice(0, 8)]);
    const links = [...addresses].map((address) => new BrokerLink(address, this.settings));
    try {
      const [link, metadata] = await Promise.any(
        links.map(async (each) => [each, await each.metadata(topics)] as const),
      );
      this.informer = link;
      return metadata;
    } catch (error) {
      const { errors } = error as AggregateError;
      const message = `cannot reach Kafka at ${links.map(({ address }, index) => `${address} (${reason(errors[index])})`).join(' or ')}`;
      throw errors.some((each) => each instanceof Refused) ? new Refused(message) : new Error(message);
    } finally {
      for (const link of links) if (link !== this.informer) link.close();
    }
  }
}
