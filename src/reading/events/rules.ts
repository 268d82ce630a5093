/** What a line does, as bits: it belongs to the open event, and it is its event's last line. */
export const STARTS = 0;
export const JOINS = 1;
export const CLOSES = 2;

/** Follows one stream and says what each of its lines does. `matched` is the verdict of the rule's pattern. */
export type Judge = (line: string, matched: boolean) => number;

/** How lines form events. */
export interface Rule {
  /** The user's pattern. Judges of such a rule look only at `matched`. */
  readonly pattern?: RegExp;
  /** Set if a line that matches always starts an event, and several in a row tell a judge no more than one. */
  readonly matchStarts?: boolean;
  judge(): Judge;
}

export const ROLES = ['start', 'continuation', 'end', 'prefix'] as const;
export type Role = (typeof ROLES)[number];

/** The role is what a matching line is. */
export function patternRule(pattern: RegExp, role: Role): Rule {
  const judges: Record<Role, () => Judge> = {
    start() {
      let started = false;
      return (_, matched) => {
        started ||= matched;
        return matched ? STARTS : started ? JOINS : CLOSES;
      };
    },
    continuation: () => (_, matched) => (matched ? JOINS : STARTS),
    end: () => (_, matched) => (matched ? JOINS | CLOSES : JOINS),
    prefix: () => (_, matched) => (matched ? JOINS : JOINS | CLOSES),
  };
  return { pattern, matchStarts: role === 'start', judge: judges[role] };
}
