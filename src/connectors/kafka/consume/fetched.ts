// How the answer to a fetch is read, in the places where kafkajs reads it wrongly. kafkajs passes over a control
// record and moves on past its offset, so a message that is to be left out is made one.

export interface Message {
  offset: string;
  key?: Buffer | null;
  isControlRecord?: boolean;
  /** Absent in the formats from before transactions. */
  batchContext?: { producerId?: string; inTransaction?: boolean };
}

interface RecordBatch {
  firstOffset: string;
  lastOffsetDelta: number;
  records: Message[];
}

export interface FetchedPartition {
  messages: Message[];
  abortedTransactions?: { producerId: string; firstOffset: string }[] | null;
}

/** A batch opens with its first offset, and then the length of the rest. */
const [LENGTH_AT, OPENING] = [8, 12];
const ABORT = 0;

/** The messages of the whole batches in some bytes. The broker may cut the last batch short. */
export async function messagesIn(bytes: Buffer, decode: (batch: Buffer) => Promise<RecordBatch>): Promise<Message[]> {
  const messages: Message[] = [];
  for (let at = 0; at + OPENING <= bytes.length; ) {
    const end = at + OPENING + bytes.readUInt32BE(at + LENGTH_AT);
    if (end > bytes.length) break;
    const { firstOffset, lastOffsetDelta, records } = await decode(bytes.subarray(at, end));
    for (const record of records) messages.push(record);
    // Compaction can take a batch's last records, or all of them, and reading must still move past its end.
    const last = String(BigInt(firstOffset) + BigInt(lastOffsetDelta));
    if (records.at(-1)?.offset !== last) messages.push({ offset: last, isControlRecord: true });
    at = end;
  }
  return messages;
}

/** A transaction is aborted from its first offset up to its producer's next abort marker. Several can overlap. */
export function hideAborted(partition: FetchedPartition): void {
  const waiting = (partition.abortedTransactions ?? [])
    .map(({ producerId, firstOffset }) => ({ producerId, from: Number(firstOffset) }))
    .sort((a, b) => b.from - a.from);
  partition.abortedTransactions = [];
  if (waiting.length === 0) return;
  const aborted = new Set<string | undefined>();
  for (const message of partition.messages) {
    while (waiting.length > 0 && waiting.at(-1)!.from <= Number(message.offset)) aborted.add(waiting.pop()!.producerId);
    const { producerId, inTransaction } = message.batchContext ?? {};
    if (!inTransaction) continue;
    if (!message.isControlRecord) message.isControlRecord = aborted.has(producerId);
    else if (message.key?.readInt16BE(2) === ABORT) aborted.delete(producerId);
  }
}
