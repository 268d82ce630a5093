import { Trouble } from '../../../base/errors.ts';
import type { Zone } from '../../../base/zone.ts';
import { Template } from '../../../language/template.ts';
import type { Fields } from '../../../records/fields.ts';

const LOOKS_LIKE_JSON = /^[\s[]*\{\{?\s*"|^\s*\[\s*"/;
/** A field's name has no quote and no leading space, which tells it from a JSON object. */
const FIELD = String.raw`\{[^{}"\s][^{}"]*\}`;

type Escape = (text: string) => string;

const inJsonString: Escape = (text) => JSON.stringify(text).slice(1, -1);
const inForm: Escape = (text) => new URLSearchParams({ '': text }).toString().slice(1);
const inMarkup: Escape = (text) =>
  text.replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, '\ufffd').replace(/[<>&"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

interface Slot {
  template: Template;
  /** Absent where the field stands for a whole JSON value. */
  escape?: Escape;
}

/** The body of a request, made of a record. Whatever a field holds, it cannot change the body's structure. */
export class BodyTemplate {
  readonly type: string;
  private readonly pieces: (string | Slot)[] = [];

  /** `type` is the Content-Type that the user gave, if any. */
  constructor(source: string, type: string | undefined) {
    const json = LOOKS_LIKE_JSON.test(source) || /json/i.test(type ?? '');
    this.type = type ?? (json ? 'application/json' : 'text/plain; charset=utf-8');
    // A field that is all of the body has no structure around it to change.
    if (new RegExp(`^${FIELD}$`).test(source)) this.pieces.push({ template: Template.parse(source), escape: String });
    else if (json) this.readJson(source);
    else {
      // Checked whole, so that a complaint names the right column.
      Template.parse(source);
      const clean = /urlencoded/i.test(this.type) ? inForm : /xml|html/i.test(this.type) ? inMarkup : String;
      for (const [piece] of source.matchAll(/\{\{|\}\}|\{[^{}]+\}|[^{}]+/g)) {
        const template = Template.parse(piece);
        this.pieces.push(template.fixed ?? { template, escape: clean });
      }
    }
  }

  /** The body, or why the record gives none. */
  render(fields: Fields, zone: Zone): Buffer | string {
    let body = '';
    for (const piece of this.pieces) {
      if (typeof piece === 'string') {
        body += piece;
        continue;
      }
      const { template } = piece;
      const text = template.render(fields, zone);
      if (text === undefined) return template.explain(fields, zone);
      // A value that is no string keeps its type, and so does a fallback such as 0 or null.
      const own = fields.json(template.fields[0]!);
      const keepsType = (own ?? 'null') === 'null' ? isJson(text) : own === text;
      body += piece.escape?.(text) ?? (keepsType ? text : JSON.stringify(text));
    }
    return Buffer.from(body);
  }

  /** JSON may be written as it is, or with its braces doubled as in any other template. */
  private readJson(source: string): void {
    const doubled = /^[^{]*\{\{/.test(source);
    const pieces = new RegExp(String.raw`${doubled ? String.raw`\{\{|\}\}|` : ''}(${FIELD})|\\.|.`, 'gs');
    let inString = false;
    let text = '';
    for (const [piece, field] of source.matchAll(pieces)) {
      if (piece === '"') inString = !inString;
      if (field === undefined) text += piece.replace(/^([{}])\1$/, '$1');
      else {
        this.pieces.push(text, { template: Template.parse(field), ...(inString && { escape: inJsonString }) });
        text = '';
      }
    }
    this.pieces.push(text);
    // Some servers take several objects, one on each line.
    const sample = this.pieces.map((piece) => (typeof piece === 'string' ? piece : 'null')).join('');
    if (!isJson(sample) && !sample.trim().split('\n').every(isJson))
      throw new Trouble(`--body is not valid JSON. Write it as in '{"text":"{level}: {message}","count":{count}}'.`);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
