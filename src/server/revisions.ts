// Two people may have the same thing open. A change names the revision that it was made from, so neither undoes the other.
import { digest } from './accounts/secrets.ts';
import { Refusal } from './refusal.ts';

export const revisionOf = (value: unknown): string => digest(JSON.stringify(value)).slice(0, 12);

export function checkRevision(named: string | undefined, present: string, what: string): void {
  if (named !== undefined && named !== present)
    throw new Refusal(
      409,
      `this ${what} was changed elsewhere meanwhile, so your change is not saved. Look at it again.`,
    );
}
