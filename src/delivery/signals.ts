const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The first signal asks for a clean stop; a second ends the process at once. */
export function catchSignals(): { stop: AbortSignal; exit(status: number): void } {
  const controller = new AbortController();
  let first: NodeJS.Signals | undefined;
  const die = (signal: NodeJS.Signals) => {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (first) die(signal);
      first = signal;
      controller.abort();
    });
  }
  return {
    stop: controller.signal,
    exit(status) {
      // A shell breaks out of its loop or script only if the command died of the interrupt.
      if (first === 'SIGINT') die(first);
      process.exit(status);
    },
  };
}
