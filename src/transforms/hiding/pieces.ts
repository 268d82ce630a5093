// A secret can span records: a long line comes in pieces, and a private key has many lines.
import { detached } from '../../base/text.ts';
import type { LogRecord } from '../../reading/event.ts';
import { Draft } from '../../records/draft.ts';
import { isCard } from './kinds/cards.ts';
import { digitsOf } from './kinds/kind.ts';

/** So much of a piece's end is kept, as the context of the next one. */
const CONTEXT = 200;
const MAX_STREAMS = 10_000;
const MAY_OPEN = /"@partial"| std(?:out|err) P |\{\\?"log\\?":|PRIVATE KEY/;
const CRI = /^(\S{20,40} (stdout|stderr) ([FP])\S* )(.*)$/s;
const DOCKER = /^(\{"log":")(.*?)((?:\\n)?","stream":"(\w+)".*)$/s;
/** More digits than the six of an issuer, which may be shown. */
const CUT_NUMBER = /(?<![\w.-]|\d:|\d{4} )[2-689]\d{3}(?:\d{3,14}|[ -]\d{3}(?:[ -]?\d){0,11})[ -]?$/;
const KEY_OPENS = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----\s*(?:\\[nr])*$/;
const KEY_LINE = /(?<![^\s\]:])(?:[A-Za-z\d+/]{16,76}={0,2}|[A-Za-z\d+/]{2,15}={1,2})(?=(?:\\[nr]|\s){0,3}$)/;
const KEY_GOES_ON = /(?:Proc-Type|DEK-Info): |^(?:\\[nr]|\s)*$/;

/** A record's text, between what a container runtime has put around it. */
interface Piece {
  head: string;
  text: string;
  tail: string;
  output: string | undefined;
  isCut: boolean;
}

/** A whole card's number is left to the usual rule, which shows its last four digits. */
const starredUnlessWhole = (number: string) => (isCard(digitsOf(number)) ? number : number.replace(/\d/g, '*'));

function pieceOf(record: LogRecord, field: string, line: string): Piece {
  const isPartial = record.find('@partial') >= 0;
  const cri = CRI.exec(line);
  if (cri) return { head: cri[1]!, text: cri[4]!, tail: '', output: cri[2], isCut: isPartial || cri[3] === 'P' };
  const docker = DOCKER.exec(line);
  if (docker)
    return {
      head: docker[1]!,
      text: docker[2]!,
      tail: docker[3]!,
      output: docker[4],
      isCut: docker[3]![0] === '"',
    };
  const output = record.text('stream');
  const isDockers = field === 'log' && output !== undefined && String(record).startsWith('{"log":');
  const isCut = isPartial || (isDockers && !line.endsWith('\n'));
  return { head: '', text: line, tail: '', output, isCut };
}

/** Masks what goes on from one record to the next of its file. No record is held back for that. */
export class PieceMasker {
  /** For each stream that has left something open: the end of its unfinished line, or a private key. */
  private readonly open = new Map<string, { context: string; inKey: boolean }>();

  /** `maskAfter` masks a text as if it followed its context. */
  constructor(
    private readonly hides: { cards: boolean; keys: boolean },
    private readonly maskAfter: (context: string, text: string) => string,
  ) {}

  /** Takes a record and its JSON, and gives its JSON. What is whole within the record is left to the caller. */
  mask(record: LogRecord, json: string): string {
    if (this.open.size === 0 && !MAY_OPEN.test(json)) return json;
    const field = record.find('message') >= 0 ? 'message' : 'log';
    const line = record.json(field)?.[0] === '"' ? record.text(field) : undefined;
    if (line === undefined) return json;
    const { head, text, tail, output, isCut } = pieceOf(record, field, line);
    const stream = [output, ...['file', 'host', 'hostname', 'peer'].map((name) => record.json(name))].join('\n');
    const { context = '', inKey = false } = this.open.get(stream) ?? {};
    const isKeyLine = inKey && KEY_LINE.test(text);
    const staysInKey = isKeyLine || (inKey && KEY_GOES_ON.test(text)) || (this.hides.keys && KEY_OPENS.test(text));
    if (this.open.size >= MAX_STREAMS) this.open.clear();
    if (!isCut && !staysInKey) this.open.delete(stream);
    else this.open.set(stream, { context: isCut ? detached((context + text).slice(-CONTEXT)) : '', inKey: staysInKey });

    let masked = isKeyLine ? text.replace(KEY_LINE, '***') : text;
    if (context) masked = this.maskAfter(context, masked);
    if (isCut && this.hides.cards) masked = masked.replace(CUT_NUMBER, starredUnlessWhole);
    return masked === text ? json : new Draft(record).replace(field, JSON.stringify(head + masked + tail)).toString();
  }
}
