// A thread that reads blocks for `threadedSource`.
import { readAssignedBlocks } from '../../input/threads/helper-thread.ts';
import { FILTER } from './filter.ts';
import { PARSE } from './parse.ts';
import { PATTERNS } from './patterns.ts';
import { STATS } from './stats.ts';

void readAssignedBlocks([FILTER, PARSE, PATTERNS, STATS]);
