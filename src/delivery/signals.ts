import { createHook } from 'node:async_hooks';
import { constants } from 'node:os';
import { onRunaway } from '../base/regex.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Node's handle for one signal. While it is stopped the signal ends the process, and one already caught is kept. */
interface SignalHandle {
  start(signal: number): void;
  stop(): void;
}

let hangUp: (() => void) | undefined;

/** Has SIGHUP call a function from now on, and not stop the command. */
export function onHangUp(listener: () => void): void {
  hangUp = listener;
}

/** The first signal asks for a clean stop; a second ends the process at once. */
export function catchSignals(): { stop: AbortSignal; exit(status: number): void } {
  const controller = new AbortController();
  let first: NodeJS.Signals | undefined;
  const die = (signal: NodeJS.Signals) => {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  };
  const handles: SignalHandle[] = [];
  const hook = createHook({
    init: (_, type, __, handle) => type === 'SIGNALWRAP' && handles.push(handle as SignalHandle),
  });
  hook.enable();
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (signal === 'SIGHUP' && hangUp) return hangUp();
      if (first) die(signal);
      first = signal;
      controller.abort();
    });
  }
  hook.disable();
  // No listener can run while a regular expression holds the thread, so for that long the signals are not caught.
  onRunaway((stuck) => {
    for (const [at, handle] of handles.entries())
      if (stuck) handle.stop();
      else handle.start(constants.signals[SIGNALS[at]!]);
  });
  return {
    stop: controller.signal,
    exit(status) {
      // A shell breaks out of its loop or script only if the command died of the interrupt.
      if (first === 'SIGINT') die(first);
      process.exit(status);
    },
  };
}
