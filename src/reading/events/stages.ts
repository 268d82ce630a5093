import { Trouble } from '../../base/errors.ts';
import type { Report } from '../../base/report.ts';
import type { Stage } from '../../delivery/contracts.ts';
import { ContainerStage, RUNTIMES } from './containers.ts';
import { detectRule } from './detect.ts';
import { DEFAULT_LIMITS, type MergeLimits, MergeStage } from './merge.ts';
import { patternRule, type Role } from './rules.ts';
import { type Language, traceRule } from './traces.ts';

const LANGUAGE_PRESETS: readonly Language[] = ['java', 'python', 'go', 'node'];
export const PRESETS = [...LANGUAGE_PRESETS, ...RUNTIMES, 'auto'] as const;

export interface MergePlan {
  pattern?: RegExp | undefined;
  role?: Role;
  presets?: readonly (typeof PRESETS)[number][];
  limits?: MergeLimits;
  /** See `detectRule`. */
  records?: () => number;
}

/** Container lines are unwrapped first, then events are formed. With no pattern and no preset, both are detected. */
export function mergeStages(
  { pattern, role = 'start', presets = [], limits = DEFAULT_LIMITS, records }: MergePlan,
  report: Report,
): Stage[] {
  const chosen = pattern || presets.length > 0 ? presets : [...RUNTIMES, 'auto'];
  const runtimes = RUNTIMES.filter((name) => chosen.includes(name));
  const languages = LANGUAGE_PRESETS.filter((name) => chosen.includes(name));
  const rules = [
    ...(pattern ? [patternRule(pattern, role)] : []),
    ...(languages.length > 0 ? [traceRule(languages)] : []),
    ...(chosen.includes('auto') ? [detectRule(records)] : []),
  ];
  if (rules.length > 1)
    throw new Trouble('a pattern, language presets and auto each say where events start. Give one of them.');
  return [
    ...(runtimes.length > 0 ? [new ContainerStage(runtimes, limits, report)] : []),
    ...rules.map((rule) => new MergeStage(rule, limits, report)),
  ];
}
