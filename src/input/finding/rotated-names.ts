// What a file's name says about the log that it may have been rotated from.

const PACKED = /\.(?:gz|bz2|xz|zst|zip|lz4|Z)$/;
const EXTENSION = /(?<=.)\.[a-z]\w*$/i;
/** Where a name can be cut in two: before a sign, or between a letter and a digit. */
const JOINT = /(?<=.)(?=[^\p{L}\p{N}])|(?<=\p{L})(?=\d)/gu;
const CALENDAR_WORD =
  /^(?:[TZhms]|UTC|GMT|old|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)$/i;

/** One way to read a file's name as a log's name with a tag added, as `a.log.1` is `a.log` and `.1`. */
export interface Naming {
  readonly log: string;
  readonly tag: string;
  /** Whether the tag follows all of the log's name, and does not stand inside or before it. */
  readonly follows: boolean;
}

/** Whether a tag is only a number, a date or a time. */
export function isStamp(tag: string): boolean {
  const words = tag.match(/\p{L}+/gu) ?? [];
  return words.every((word) => CALENDAR_WORD.test(word)) && /\d|\p{L}{3}/u.test(tag);
}

const isDate = (tag: string) => isStamp(tag) && /(?:19|20)\d\d\D?(?:\d\d|\p{L}{3})|\d{8}|\D(?:19|20)\d\d$/u.test(tag);

/** Every log that a file could be named after, the longest name first. */
export function namingsOf(path: string): Naming[] {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const name = path.slice(folder.length).replace(PACKED, '');
  const extension = EXTENSION.exec(name)?.[0] ?? '';
  const stem = name.slice(0, name.length - extension.length);
  const namings: Naming[] = folder + name === path ? [] : [{ log: folder + name, tag: '', follows: true }];
  for (const { index } of [...name.matchAll(JOINT)].reverse()) {
    const [start, end] = [name.slice(0, index), name.slice(index)];
    namings.push({ log: folder + start, tag: end, follows: true });
    if (index >= stem.length) continue;
    if (extension) namings.push({ log: folder + start + extension, tag: stem.slice(index), follows: false });
    if (isDate(start)) namings.push({ log: folder + end.slice(1), tag: start, follows: false });
  }
  return namings;
}

/** Whether the name alone shows a rotation. `a-1.log` does not: it may be the log of another instance. */
export function isRotation({ log, tag, follows }: Naming): boolean {
  if (!follows) return isDate(tag);
  const name = log.slice(log.lastIndexOf('/') + 1);
  return tag === '' || (isStamp(tag) && (/^\d/.test(tag) ? EXTENSION.test(name) : /\p{L}/u.test(name)));
}

/** Every scan asks of the same paths again. */
const formerPaths = new Map<string, string>();
const MAX_REMEMBERED = 200_000;

/** The path that a rotated file once had: `a.log` for `a.log.2.gz`, `a.log-20260101` and `a-2026-01-01.1.log`. */
export function unrotated(path: string): string {
  let former = formerPaths.get(path);
  if (former === undefined) {
    const naming = namingsOf(path).findLast(isRotation);
    former = naming ? unrotated(naming.log) : path;
    if (formerPaths.size >= MAX_REMEMBERED) formerPaths.clear();
    formerPaths.set(path, former);
  }
  return former;
}

/** What the names that one rotator gives have in common: each part with a digit in it is left out. */
export const shapeOfName = (path: string): string =>
  path.replace(PACKED, '').replace(/[a-z\d]+/gi, (part) => (/\d/.test(part) ? '#' : part));

/** Orders two generations of a log that were last written at one time. Dates rise, numbers fall, and the log is last. */
export function compareGenerations(log: string, a: string, b: string): number {
  if (a === log || b === log) return Number(a === log) - Number(b === log);
  const order = a.replace(PACKED, '').localeCompare(b.replace(PACKED, ''), 'en', { numeric: true });
  return namingsOf(a).some(({ tag }) => isDate(tag)) ? order : -order;
}
