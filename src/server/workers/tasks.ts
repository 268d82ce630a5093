import { histogram, patterns, stats } from '../reports/summaries.ts';
import { events, fields, neighbours, warmUp } from '../search/events.ts';
import { download } from '../search/export.ts';
import { intake, preview, sources } from '../sources/pipeline.ts';

/** All that is done outside the server's own process. */
export const TASKS = {
  events,
  fields,
  neighbours,
  download,
  intake,
  preview,
  sources,
  histogram,
  patterns,
  stats,
  warmUp,
};
