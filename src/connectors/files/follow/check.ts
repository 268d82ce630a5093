import { accessSync, constants } from 'node:fs';
import { reason } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { StateFile } from '../../../delivery/state-file.ts';
import { Finder, type Wanted } from '../../../input/finding/finder.ts';
import { TAIL_STATE } from './state/known-files.ts';

/** Says what a tail would miss, and refuses a state that it could not use. Nothing is changed. */
export function checkTail(wanted: Wanted, state: string | undefined, report: Report): void {
  if (state !== undefined) new StateFile(state, TAIL_STATE, report).check();
  const finder = new Finder(wanted);
  const { files, problems } = finder.find();
  for (const [{ path }] of files) {
    try {
      accessSync(path, constants.R_OK);
    } catch (error) {
      problems.set(path, reason(error));
    }
  }
  for (const [path, why] of problems) report.alert(`cannot read ${path}: ${why}`);
  const fruitful = new Set(files.map(([, pattern]) => pattern));
  for (const pattern of finder.patterns)
    if (!fruitful.has(pattern) && !problems.has(pattern)) report.alert(`no file matches ${pattern}`);
}
