// The process that compacts beside a writer. It takes one job, tells its parent what there is to say, and ends.
import { reason } from '../../../base/errors.ts';
import { Report } from '../../../base/report.ts';
import { EngineMissing } from '../engine.ts';
import { compact } from './compact.ts';
import type { Job, News } from './upkeep.ts';

const tell = (news: News, then?: () => void) => process.send?.(news, () => then?.());
// An ordinary exit would wait for DuckDB's statement.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

process.once('message', async ({ source, partitions, occasion }: Job) => {
  const report = new Report('', false, (line) => tell({ warning: line.slice(2) }));
  const news = await compact(source, partitions, occasion, report).then(
    () => ({}),
    (error) => ({ failure: reason(error), lasting: error instanceof EngineMissing }),
  );
  tell(news, () => process.exit());
});
