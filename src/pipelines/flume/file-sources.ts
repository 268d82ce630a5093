// The Taildir source, with the settings of its multiline fork, and the spooling directory source.
import { posix } from 'node:path';
import { MiB } from '../../base/units.ts';
import type { Component } from './config.ts';
import { type Flow, header, plainTemplate } from './flow.ts';
import { literal, regexOf } from './regex.ts';
import { operands, option, type Step, stateFile, step, toggled } from './shell.ts';

/** In a pattern for a path, this keeps what follows within one name. */
const NO_FOLDER = '(?!.*/)';

function absolute(source: Component, path: string): string {
  if (!path.startsWith('/')) source.refuse(`${path} is relative to where Flume was started. Give the whole path.`);
  return posix.resolve('/', path);
}

/** Records always have their file's path. */
function fileKeyOf(source: Component, flow: Flow): string {
  const key = source.get('fileHeaderKey') ?? 'file';
  return source.flag('fileHeader', false) ? header(source, flow, key) : 'file';
}

function groupPattern(source: Component, group: Component): string {
  const parent = group.get('parentDir');
  const within = (folder: string, rest: string) => {
    const path = absolute(source, folder);
    if (!/^\/[\w.-]+(\/|$)/.test(path))
      source.refuse(`${group.label} must be in a folder with a plain name at the top`);
    return `${literal(path)}/${rest}`;
  };
  const pattern = (java: string) => {
    const translated = regexOf(group, java, { whole: true });
    return translated.includes('|') ? `(?:${translated})` : translated;
  };
  if (parent !== undefined) return within(parent, pattern(group.need('filePattern').replace(/^\/+/, '')));
  const path = source.need(`filegroups.${group.name}`);
  const slash = path.lastIndexOf('/') + 1;
  return within(path.slice(0, slash) || '.', NO_FOLDER + pattern(path.slice(slash)));
}

export function taildir(source: Component, flow: Flow): Step[] {
  const fileKey = fileKeyOf(source, flow);
  const groups = source
    .parts('filegroups', 'file group')
    .map((group) => [group.name, groupPattern(source, group)] as const);
  if (groups.length === 0) source.refuse('filegroups is missing');
  const positions = source.get('positionFile');
  source.needless(
    'batchSize maxBatchCount idleTimeout writePosInterval cachePatternMatching backoffSleepIncrement maxBackoffSleep',
  );
  source.ineffective(/^(deserializer(\..*)?|inputCharset|decodeErrorPolicy|basenameHeader(Key)?)$/);
  source.onlyUsual('byteOffsetHeader', 'false', "A record's @id ends with its offset.");
  const tail = step(
    'tail',
    `--state ${stateFile(source.name, 'state')}`,
    positions
      ? option('flume-positions', absolute(source, positions))
      : '--flume-positions "$HOME/.flume/taildir_position.json"',
    option('from', source.flag('skipToEnd', false) && 'end'),
    option('file-key', fileKey !== 'file' && fileKey),
    groups.flatMap(([, pattern]) => option('path-regex', pattern)),
  );
  const labels = groups.flatMap(([name, pattern]) => {
    const headers = source.part(`headers.${name}`);
    const sets = headers
      .keys()
      .flatMap((key) => option('set', `${header(source, flow, key)}=${plainTemplate(headers.get(key) ?? '')}`));
    return sets.length > 0
      ? [step('annotate', option('when', groups.length > 1 && `${fileKey}~"^${pattern}$"`), sets)]
      : [];
  });
  return [tail, ...multiline(source), ...labels];
}

function multiline(source: Component): Step[] {
  if (!source.flag('multiline', false)) {
    source.needless(
      source
        .keys()
        .filter((key) => /^multiline\w+$/.test(key))
        .join(' '),
    );
    return [];
  }
  const [ifMatched, ifNot] = source.choose('multilinePatternBelong', 'next', {
    previous: ['continuation', 'start'],
    next: ['prefix', 'end'],
  });
  const seconds = source.count('multilineEventTimeoutSeconds', 0);
  const bytes = source.count('multilineMaxBytes', 10 * MiB);
  source.get('multilineMaxBytesTruncate');
  source.note('a merged event has no newline at its end, and one that is too large is split, never cut short');
  if (seconds === 0) source.note('the last event of a file goes on after a day; Flume kept it for ever');
  if (bytes > 8 * MiB) source.note('a merged event has up to 8 MiB');
  return [
    step(
      'merge-lines',
      option('pattern', regexOf(source, source.get('multilinePattern') ?? '\\n')),
      option('role', source.flag('multilineMatched', true) ? ifMatched : ifNot),
      option('timeout', seconds === 0 ? '1d' : `${seconds}s`),
      option('max-lines', Math.max(1, Math.min(source.count('multilineMaxLines', 500), 1_000_000))),
      option('max-bytes', Math.max(1, Math.min(bytes, 8 * MiB))),
    ),
  ];
}

export function spooldir(source: Component, flow: Flow): Step[] {
  const folder = absolute(source, source.need('spoolDir'));
  const fileKey = fileKeyOf(source, flow);
  const recursive = source.flag('recursiveDirectorySearch', false);
  const [include, ignore] = ['includePattern', 'ignorePattern'].map((key) => {
    const java = source.get(key);
    return java && regexOf(source, java, { whole: true });
  });
  const name = `${NO_FOLDER}${ignore ? `(?!(?:${ignore})$)` : ''}${include ? `(?:${include})` : '.*'}`;
  const deletes = source.choose('deletePolicy', 'never', { never: false, immediate: true });
  const tracks = source.choose('trackingPolicy', 'rename', { rename: false, tracker_dir: true }) && !deletes;
  const charset = source.get('inputCharset');
  if (tracks) source.refuse("Flume's trackerDir is not read. Move the files that it has finished out of the folder.");
  source.onlyUsual('deserializer', 'LINE', 'Turn the files into text first.');
  source.onlyUsual('deserializer.outputCharset', 'UTF-8', 'Records are UTF-8.');
  source.needless(
    'batchSize pollDelay maxBackoff trackerDir bufferMaxLines bufferMaxLineLength decodeErrorPolicy deserializer.maxLineLength',
  );
  source.note(
    'lines lose the CR of a CRLF and are split only past 4 MiB, bad bytes become U+FFFD, and files named *.tmp are never read',
  );
  source.note('a file that Flume has read in part is read again from its start');
  const spool = step(
    'spool',
    `--state ${stateFile(source.name, 'state')}`,
    option('done', deletes ? 'delete' : tracks && 'keep'),
    option('suffix', source.get('fileSuffix')),
    option(
      'order',
      source.choose('consumeOrder', 'oldest', { oldest: undefined, youngest: 'youngest', random: 'name' }),
    ),
    option('encoding', charset),
    option('file-key', fileKey !== 'file' && fileKey),
    include || ignore
      ? option('path-regex', `${literal(folder)}/${recursive ? '(?:.*/)?' : ''}${name}`)
      : toggled('recursive', recursive),
    operands(folder),
  );
  const basenameKey = source.get('basenameHeaderKey') ?? 'basename';
  if (!source.flag('basenameHeader', false)) return [spool];
  const key = header(source, flow, basenameKey);
  return [
    spool,
    step('annotate', option('set', `${key}={${fileKey}}`)),
    step('replace', '--own-fields', option('field', key), operands('^.*/', '')),
  ];
}
