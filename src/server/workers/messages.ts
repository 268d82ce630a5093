// What passes between the server and the processes that work for it.
import type { Settings } from '../settings.ts';

export type Order =
  | { kind: 'start'; id: number; task: string; input: unknown; settings: Settings }
  | { kind: 'cancel' | 'more'; id: number };

/** `heard` answers a `cancel`. After a `piece`, the task waits for `more`. */
export type Reply =
  | { kind: 'heard'; id: number }
  | { kind: 'piece'; id: number; piece: string }
  | { kind: 'result'; id: number; result: unknown }
  | { kind: 'failure'; id: number; status: number; message: string };
