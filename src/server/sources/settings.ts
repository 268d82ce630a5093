// What a source's settings mean, and whether they are allowed.
import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { Trouble } from '../../base/errors.ts';
import { compileRegex } from '../../base/regex.ts';
import { parseDuration, within } from '../../base/units.ts';
import { isTopicName, TOPIC_RULE } from '../../connectors/kafka/settings.ts';
import { isUnder, leadsOut } from '../../input/finding/allowed-folders.ts';
import { parseFilter } from '../../language/filter/syntax.ts';
import { sourceName } from '../../store/store.ts';
import type { SavedIntake } from '../data.ts';
import { given, Refusal } from '../refusal.ts';
import type { Settings } from '../settings.ts';
import type { Intake, Treatment } from '../shapes.ts';

export const stateOf = ({ id }: SavedIntake, folder: string): string => join(folder, 'positions', `${id}.state`);
export const groupOf = ({ name, id }: SavedIntake): string => `logkit-serve-${name}-${id}`;

export function readTreatment({ pattern, where, retain }: Treatment) {
  return {
    pattern: given('the multi-line pattern', pattern, compileRegex),
    expression: given('the filter', where, parseFilter),
    retain: given('the time to keep events for', retain, within(parseDuration, '1h', '60y')),
  };
}

/** This refuses early what is plainly not allowed. The allowed around the reading itself is what holds. */
function checkGlob(glob: string, { allowedPaths, allowed }: Settings): void {
  if (allowedPaths.length === 0) throw new Refusal(403, 'to read files, start the server with --allow-path DIR');
  if (!isAbsolute(glob) || /(?:^|\/)\.\.(?:\/|$)|\0/.test(glob))
    throw new Trouble(`give an absolute path with no .. in it, such as ${allowedPaths[0]}/*.log`);
  const { base } = picomatch.scan(glob);
  if (![...allowedPaths, ...allowed.inside].some((folder) => isUnder(base, folder)) || leadsOut(base, allowed))
    throw new Refusal(403, `${glob} leads outside what --allow-path allows: ${allowedPaths.join(', ')}`);
}

export function checkIntake(intake: Intake, settings: Settings): void {
  sourceName(intake.name);
  readTreatment(intake);
  if (intake.kind === 'files') checkGlob(intake.from, settings);
  else if (!isTopicName(intake.from)) throw new Trouble(TOPIC_RULE);
}
