import { Trouble } from '../../base/errors.ts';
import { parseDuration, within } from '../../base/units.ts';
import { type AlertRule, parseLimit } from '../../questions/alert/rule.ts';
import { given } from '../refusal.ts';
import { commandLine, queryLine, readScope } from '../search/question.ts';
import type { AlertSpec } from '../shapes.ts';

export function readRule(spec: AlertSpec): AlertRule {
  const { expression } = readScope(spec);
  const window = given('window', spec.window, within(parseDuration, '10s', '1w'));
  const [above, below] = [given('above', spec.above, parseLimit), given('below', spec.below, parseLimit)];
  const { by, newPatterns } = spec;
  if (!window) throw new Trouble('give a window, such as 5m');
  if (newPatterns && (above || below || by)) throw new Trouble('an alert for new patterns has no limit and no group');
  if (!expression && (above?.isShare || below?.isShare))
    throw new Trouble('a share needs a filter, such as status>=500');
  if (!expression && !above && !below && !newPatterns) throw new Trouble('give a filter or a limit');
  if (below?.amount === 0) throw new Trouble('below 0 can never fire. For silence, give 1.');
  return { expression, window, above, below, by: by ? [by] : [], newPatterns };
}

export function alertLine(
  store: string,
  source: string,
  { q, window, above, below, by, newPatterns }: AlertSpec,
): string {
  const flags = { window, above, below, by, 'new-patterns': newPatterns };
  return `${queryLine(store, source, { since: window }, { follow: true })} | ${commandLine('alert', flags, q)}`;
}
