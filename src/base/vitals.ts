/** Something that is wrong, or that went wrong, and the time in epoch milliseconds. */
export interface Finding {
  message: string;
  at: number;
}

/** What one command knows of its own health, as plain data that can go to another process or into a file. */
export interface Vitals {
  /** Tells this run of the command from all others. */
  id: string;
  command: string;
  /** When this was true, in epoch milliseconds. */
  at: number;
  counts: Record<string, number>;
  /** Why it cannot deliver, and since when. */
  outage?: Finding | undefined;
  /** What else is wrong now. */
  problems: string[];
  /** Its latest alert. */
  incident?: Finding | undefined;
  /** The files in which it has set records aside. */
  deadLetters: string[];
  /** The bytes that wait for it, on its own disk or at its source. */
  backlog?: number | undefined;
  /** The state file that it has opened. */
  state?: string | undefined;
}
