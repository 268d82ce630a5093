import { parseCount, within } from '../../base/units.ts';
import { USUAL_THREADS } from '../../input/threads/threaded-source.ts';
import { value } from '../declaration.ts';

export const threadFlags = {
  threads: value(
    'N',
    `read large files with at most N threads (default: one a core, up to ${USUAL_THREADS})`,
    within(parseCount, '1', '64'),
  ),
};
