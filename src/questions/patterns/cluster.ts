// Merges shapes that differ in words which masking cannot tell from fixed text, such as names, where evidence says so.

import { hashOf } from '../stats/distinct.ts';
import { VALUE, WORD } from './mask.ts';

/** Stands for any word, at a place where many have been seen. */
export const ANY = '\x01';

const TOKEN = new RegExp(`${WORD}|[\\u3040-\\ud7af]+|[^]`, 'g');
const IS_WORD = /^[\w$@\u00c0-\u1fff\u3040-\ud7af]|^..+/;
/** Words that tend to tell events apart: `started`, `closing`, `DELETE`. */
const TELLING =
  /^[A-Za-z][a-z]+(?:ed|ing)$|^[A-Z_]{2,}$|^(?:ok|up|down|on|off|not?|start|stop|error|success|failure)$|[\u3040-\ud7af]/;
/** Words that a name follows. */
const NAMING = /^(?:user|username|account|host|client|customer|tenant|database|table|topic|queue)$/i;
const MAX_ROUNDS = 8;

/** How many different words must have been seen at a place, with all else alike, for it to be a variable. */
const EVIDENCE = { named: 3, assigned: 4, prose: 5, leading: 8 };
type Place = keyof typeof EVIDENCE;

/** Words, values, spaces and signs. Joined, they are the shape again. */
export const tokensOf = (shape: string): string[] => shape.match(TOKEN) ?? [];

const isOpen = (token: string) => token === VALUE || token === ANY;
export const isWord = (token: string): boolean => IS_WORD.test(token);
const isSlot = (token: string) => isOpen(token) || isWord(token);

function placeOf(tokens: readonly string[], at: number): Place {
  if (at === 0) return 'leading';
  const spaced = tokens[at - 1] === ' ';
  const before = tokens[at - (spaced ? 2 : 1)] ?? '';
  if (spaced && NAMING.test(before)) return 'named';
  const enclosed = ['""', "''", '()', '[]', '<>', '{}'].includes(tokens[at - 1]! + tokens[at + 1]);
  return before === '=' || enclosed ? 'assigned' : 'prose';
}

/** Shapes that have been found to be one. */
interface Cluster {
  tokens: string[];
  shapes: string[];
  /** The sum of its tokens' hashes, so that the hash of all but one is a subtraction away. */
  hash: number;
}

const tokenHash = (token: string, at: number) => hashOf(`${at} ${token === ANY ? VALUE : token}`) % 2 ** 42;

/** Gives each template with the shapes that it covers. The order of the shapes does not matter. */
export function cluster(shapes: Iterable<string>): Map<string, string[]> {
  const byLength = new Map<number, Cluster[]>();
  for (const shape of shapes) {
    const tokens = tokensOf(shape);
    push(byLength, tokens.length, clusterOf(tokens, [shape]));
  }
  const templates = new Map<string, string[]>();
  for (let [length, clusters] of byLength) {
    for (let round = 0, before = 0; round < MAX_ROUNDS && clusters.length > 1 && clusters.length !== before; round++) {
      before = clusters.length;
      for (let at = length - 1; at >= 0; at--) clusters = mergeAt(clusters, at);
      clusters = mergeAssignments(clusters);
    }
    for (const { tokens, shapes: covered } of clusters) templates.set(tokens.join(''), covered);
  }
  return templates;
}

function clusterOf(tokens: string[], shapes: string[]): Cluster {
  return { tokens, shapes, hash: tokens.reduce((sum, token, at) => sum + tokenHash(token, at), 0) };
}

function push<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

function regroup<Key>(
  clusters: Cluster[],
  keyOf: (each: Cluster) => Key | undefined,
  alike: (kin: Cluster[]) => boolean,
) {
  const families = new Map<Key | Cluster, Cluster[]>();
  for (const each of clusters) push(families, keyOf(each) ?? each, each);
  if (families.size === clusters.length) return clusters;
  return [...families.values()].flatMap((kin) => (kin.length > 1 && alike(kin) ? [merged(kin)] : kin));
}

function merged(kin: Cluster[]): Cluster {
  const tokens = kin[0]!.tokens.map((token, at) => (kin.every((each) => each.tokens[at] === token) ? token : ANY));
  return clusterOf(
    tokens,
    kin.flatMap(({ shapes }) => shapes),
  );
}

/** Merges the clusters that differ only at one place. */
function mergeAt(clusters: Cluster[], at: number): Cluster[] {
  const others = ({ tokens, hash }: Cluster) => (isSlot(tokens[at]!) ? hash - tokenHash(tokens[at]!, at) : undefined);
  return regroup(clusters, others, (kin) => {
    const { tokens } = kin[0]!;
    const words = kin.map((each) => each.tokens[at]!);
    if (words.includes(ANY) || words.every(isOpen)) return true;
    const place = placeOf(tokens, at);
    const context = tokens.filter((token, index) => index !== at && isWord(token)).length;
    if (context === 0) return false;
    // A masked value at the same place is itself good evidence, and few words around it call for more.
    const weight = (word: string) => (word === VALUE ? 3 : TELLING.test(word) ? 0.4 : 1);
    const needed = EVIDENCE[place] * (context === 1 && (place === 'prose' || place === 'leading') ? 2 : 1);
    return words.reduce((sum, word) => sum + weight(word), 0) >= needed;
  });
}

/** Merges the clusters that differ only in assigned values, which often vary together. */
function mergeAssignments(clusters: Cluster[]): Cluster[] {
  const varies = (tokens: string[], at: number) =>
    isSlot(tokens[at]!) && ['assigned', 'named'].includes(placeOf(tokens, at));
  const frame = ({ tokens }: Cluster) =>
    tokens.map((token, at) => (isOpen(token) || varies(tokens, at) ? VALUE : token)).join('');
  return regroup(clusters, frame, (kin) => {
    const differing = kin[0]!.tokens
      .map((_, at) => new Set(kin.map(({ tokens }) => tokens[at]!)))
      .filter(({ size }) => size > 1);
    const named = kin.length >= EVIDENCE.assigned && differing.length > 1;
    return differing.every(
      (words) => [...words].some(isOpen) || (named && ![...words].every((word) => TELLING.test(word))),
    );
  });
}
