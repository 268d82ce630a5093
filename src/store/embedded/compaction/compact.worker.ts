// The process that compacts beside a writer. It takes one job, tells its parent what there is to say, and ends.

import { endWithParent } from '../../../base/child-process.ts';
import { reason } from '../../../base/errors.ts';
import { RelayedReport } from '../../../base/report.ts';
import { EngineMissing } from '../engine.ts';
import { compact } from './compact.ts';
import type { Job, News } from './upkeep.ts';

const tell = (news: News, then?: () => void) => process.send?.(news, () => then?.());
endWithParent();

process.once('message', async ({ source, partitions, occasion }: Job) => {
  const report = new RelayedReport((warning) => tell({ warning }));
  const news = await compact(source, partitions, occasion, report).then(
    () => ({}),
    (error) => ({ failure: reason(error), lasting: error instanceof EngineMissing }),
  );
  tell(news, () => process.exit());
});
