import { events, fields, neighbours, warmUp } from './events.ts';
import { download } from './export.ts';
import { intake, preview, sources } from './sources.ts';
import { histogram, patterns, stats } from './summaries.ts';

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
