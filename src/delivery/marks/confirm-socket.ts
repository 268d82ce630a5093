import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { Alarm } from '../../base/alarm.ts';
import { MiB } from '../../base/units.ts';
import type { Vitals } from '../../base/vitals.ts';
import type { Mark } from './mark.ts';

/** What a sink sends back for a mark. An `eager` sink wants a mark after every batch. */
export type Confirmation = Pick<Mark, 'seq' | 'holds' | 'last'> & { eager?: boolean };

/** After the token, each line from a stage to the source is one of these, as JSON. */
type Request = { confirm: Confirmation } | { vitals: Vitals[] } | 'stop' | 'closed';
/** The source's last word: all went well, or the sink has gone, or it has failed for a reason of its own. */
export type LastWord = 'saved' | 'closed' | 'failed';
/** `hello` answers the token. */
type Reply = 'hello' | LastWord;

const MAX_REQUEST = 64 * MiB;

/**
 * A mark holds only a name, from which the address is made, so a forged one reaches no other program's socket.
 * Linux's abstract sockets need no folder, no free disk and no cleaning up. The name fills the whole address,
 * since versions of Node pad a shorter one differently.
 */
function address(name: string): string {
  return process.platform === 'linux' ? `\0logkit-${name}`.padEnd(108, '-') : `/tmp/logkit-${name}.sock`;
}

async function onLines(socket: Socket, handle: (line: string) => void): Promise<void> {
  const { default: split } = await import('split2');
  socket
    .pipe(split({ maxLength: MAX_REQUEST }))
    .on('data', handle)
    .on('error', () => socket.destroy());
}

export interface LinkEvents {
  confirm(confirmation: Confirmation): void;
  /** A stage tells how it is, and how those behind it are. */
  vitals(vitals: Vitals[]): void;
  /** A stage got a signal and asks the source to stop. */
  stop(): void;
  /** The stage that confirms has gone; `quietly` if its own reader had left. */
  sinkGone(quietly: boolean): void;
}

/** The source's end of the way back. The token guards it, so stages may run as different users. */
export async function listenForStages(events: LinkEvents) {
  const { randomBytes } = await import('node:crypto');
  const name = randomBytes(8).toString('hex');
  const token = randomBytes(16).toString('hex');
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    let [trusted, confirms, quietly] = [false, false, false];
    sockets.add(socket);
    socket.on('error', () => socket.destroy());
    socket.setTimeout(60_000, () => socket.destroy());
    socket.on('close', () => {
      sockets.delete(socket);
      if (confirms) events.sinkGone(quietly);
    });
    void onLines(socket, (line) => {
      if (!trusted) {
        trusted = line === token && !socket.destroyed;
        if (trusted) socket.setTimeout(0).write('hello\n');
        else socket.destroy();
        return;
      }
      const request = parseRequest(line);
      if (request === 'stop') events.stop();
      else if (request === 'closed') quietly = true;
      else if (request && 'vitals' in request) events.vitals(request.vitals);
      else if (request) {
        confirms = true;
        events.confirm(request.confirm);
      }
    });
  });
  server.maxConnections = 256;
  await once(server.listen(address(name)), 'listening');
  if (process.platform !== 'linux') chmodSync(address(name), 0o666);
  return {
    socket: name,
    token,
    async close(word: LastWord): Promise<void> {
      server.close();
      const last = `${word}\n`;
      await Promise.all(
        [...sockets].map((socket) => new Promise((sent) => socket.write(last, sent)).then(() => socket.destroy())),
      );
    },
  };
}

/** Undefined for the torn last line of a stage that was killed. */
function parseRequest(line: string): Request | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** A stage's end of the way back. */
export class LinkToSource {
  private readonly heard = new Set<string>();
  private confirmedLast = false;
  private readonly changed = new Alarm();

  private constructor(private readonly socket: Socket) {
    let text = '';
    socket.setEncoding('latin1').on('data', (more: string) => {
      text = (text + more).slice(-64);
      for (const word of text.split('\n')) this.heard.add(word);
      this.changed.ring();
    });
    socket.on('error', () => socket.destroy()).on('close', this.changed.ring);
  }

  /** Undefined if no source answers to this mark: it has died, or the mark is an old or forged one. */
  static async open(mark: Mark): Promise<LinkToSource | undefined> {
    const link = new LinkToSource(connect(address(mark.socket)));
    link.socket.write(`${mark.token}\n`);
    return (await link.hears('hello')) ? link : undefined;
  }

  /** Resolves when the source has ended. One that was killed has failed. */
  async lastWord(): Promise<LastWord> {
    return (await this.hears('saved')) ? 'saved' : this.heard.has('closed') ? 'closed' : 'failed';
  }

  send(request: Request): Promise<void> {
    // The source may have closed by now, and a failed write would lose its last word.
    if (this.confirmedLast && request !== 'closed') return Promise.resolve();
    this.confirmedLast ||= typeof request === 'object' && 'confirm' in request && request.confirm.last !== undefined;
    return new Promise((sent) => this.socket.write(`${JSON.stringify(request)}\n`, () => sent()));
  }

  close(): void {
    this.socket.destroy();
  }

  private async hears(reply: Reply): Promise<boolean> {
    await this.changed.until(() => this.heard.has(reply) || this.socket.closed);
    return this.heard.has(reply);
  }
}
