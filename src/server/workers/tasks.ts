import { judge } from '../alerts/judge.ts';
import { chart } from '../reports/chart.ts';
import { histogram } from '../reports/histogram.ts';
import { patterns, stats } from '../reports/summaries.ts';
import { events, fields, neighbours, warmUp } from '../search/events.ts';
import { explain } from '../search/explain.ts';
import { download } from '../search/export.ts';
import { sources } from '../sources/health.ts';
import { preview, readSource } from '../sources/pipeline.ts';
import { drop, expiring } from '../sources/stored.ts';

/** All that is done outside the server's own process. */
export const TASKS = {
  events,
  fields,
  neighbours,
  download,
  readSource,
  preview,
  sources,
  histogram,
  patterns,
  stats,
  chart,
  explain,
  judge,
  drop,
  expiring,
  warmUp,
};
