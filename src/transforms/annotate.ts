import { randomUUID } from 'node:crypto';
import type { Report } from '../base/report.ts';
import type { Stage } from '../delivery/contracts.ts';
import { FieldWatch } from '../language/field-watch.ts';
import { HIT, type Selector } from '../language/filter/selector.ts';
import type { Template } from '../language/template.ts';
import { Event, LOGGED, type LogRecord } from '../reading/event.ts';
import type { ParseOptions } from '../reading/formats/line-parser.ts';
import { Batch } from '../records/batch.ts';
import { Draft } from '../records/draft.ts';
import { type Fields, textOf } from '../records/fields.ts';
import { BatchWriter } from '../records/writer.ts';
import { FieldEraser } from './hiding/fields.ts';

export type Edit =
  | { kind: 'set'; key: string; template: Template }
  | { kind: 'rename'; key: string; to: string }
  | { kind: 'timestamp' | 'uuid' | 'drop'; key: string };

export interface Annotation {
  edits: readonly Edit[];
  when: Selector | undefined;
  preserve: boolean;
  /** Whether `preserve`, renaming and dropping leave the fields in the message out of account. */
  ownFields?: boolean;
  parsing: ParseOptions;
}

/** Applies edits, in order, to each record that is chosen. */
export class AnnotateStage implements Stage {
  private readonly writer = new BatchWriter();
  /** Whether the edits only add fields that no template reads, so that they can be spliced in. */
  private readonly appends: boolean;
  private readonly prepared: { edit: Edit; opening: string; fixed: string | undefined }[];
  private readonly cursor: Event;
  private readonly eraser: FieldEraser;
  /** The fields that the edits make. What a template puts there on purpose is no copy to be erased. */
  private readonly made: ReadonlySet<string>;
  /** The names to erase, if that is all that the edits do. */
  private readonly onlyDrops: string[] | undefined;
  /** A mistyped name in a drop would let the field go by unnoticed. */
  private readonly watch: FieldWatch;
  private now = '';

  constructor(
    private readonly annotation: Annotation,
    private readonly report: Report,
  ) {
    const { edits } = annotation;
    this.cursor = new Event(annotation.parsing, report);
    this.eraser = new FieldEraser(annotation.parsing);
    const copiesText = ({ fields }: Template) => fields.includes('message') || fields.includes(LOGGED);
    this.made = new Set(edits.flatMap((edit) => (edit.kind === 'set' && !copiesText(edit.template) ? edit.key : [])));
    const given = new Set(
      edits.flatMap((edit) => (edit.kind === 'drop' ? [] : edit.kind === 'rename' ? edit.to : edit.key)),
    );
    const watched = edits.filter(({ kind, key }) => kind === 'drop' && !given.has(key) && key[0] !== '@');
    this.watch = new FieldWatch(annotation.ownFields ? [] : watched.map(({ key }) => key), report);
    const keys = new Set(edits.map(({ key }) => key));
    this.onlyDrops = !annotation.ownFields && edits.every(({ kind }) => kind === 'drop') ? [...keys] : undefined;
    this.appends =
      keys.size === edits.length &&
      edits.every((edit) =>
        edit.kind === 'set'
          ? !edit.template.fields.some((field) => field !== edit.key && keys.has(field))
          : edit.kind === 'timestamp' || edit.kind === 'uuid',
      );
    this.prepared = edits.map((edit) => ({
      edit,
      opening: `,${JSON.stringify(edit.key)}:`,
      fixed: edit.kind === 'set' ? JSON.stringify(edit.template.fixed) : undefined,
    }));
  }

  push(batch: Batch): Batch {
    const { writer } = this;
    const verdicts = this.annotation.when?.judge(batch);
    this.now = String(Date.now());
    writer.open(batch);
    for (const { record } = this.cursor.open(batch); record.next(); writer.ended()) {
      if (!this.watch.isSatisfied) this.watch.look(this.cursor);
      if (verdicts && verdicts[record.number] !== HIT) writer.keep(record);
      else if (this.canAppend(record)) this.append(record);
      else writer.record(this.rewrite(record));
    }
    return writer.take();
  }

  end(): Batch {
    this.annotation.when?.finish();
    this.watch.finish();
    return Batch.empty;
  }

  private canAppend(record: LogRecord): boolean {
    if (!this.appends || record.fieldCount === 0 || record.batch.bytes[record.end - 3]! <= 0x20) return false;
    const { edits, preserve } = this.annotation;
    return edits.every(({ key }) => record.find(key) < 0 && !(preserve && this.inMessage(key)));
  }

  /** The JSON of a field that the record has only in its text. */
  private inMessage(name: string): string | undefined {
    const { cursor } = this;
    return this.annotation.ownFields || cursor.record.json(name) !== undefined ? undefined : cursor.json(name);
  }

  private append(record: LogRecord): void {
    let members = '';
    for (const { edit, opening, fixed } of this.prepared) {
      const json = fixed ?? this.valueOf(edit, this.cursor);
      if (json !== undefined) members += opening + json;
    }
    this.writer.copy(record.start, record.end - 2);
    this.writer.text(`${members}}\n`);
  }

  private rewrite(record: LogRecord): string {
    const { edits, preserve, ownFields } = this.annotation;
    if (this.onlyDrops) return this.eraser.erase(String(record), this.onlyDrops, this.made, { event: this.cursor });
    let draft = new Draft(record);
    const json = (name: string) => draft.get(name) ?? this.cursor.json(name);
    const text = (name: string) => {
      const own = name === LOGGED ? 'message' : name;
      return draft.get(own) === undefined || draft.get(own) === record.json(own)
        ? this.cursor.text(name)
        : textOf(draft.get(own));
    };
    const has = (name: string) => (draft.get(name) ?? this.inMessage(name)) !== undefined;
    for (const edit of edits) {
      if (edit.kind === 'drop' && ownFields) dropField(draft, edit.key);
      else if (edit.kind === 'drop') draft = Draft.of(this.eraser.erase(String(draft), [edit.key], this.made));
      else if (preserve && has(edit.kind === 'rename' ? edit.to : edit.key)) continue;
      else if (edit.kind === 'rename') renameField(draft, edit.key, edit.to, this.inMessage(edit.key));
      else {
        const value = this.valueOf(edit, { json, text, someValue: (test) => this.cursor.someValue(test) });
        if (value !== undefined) draft.add(edit.key, value);
      }
    }
    return draft.toString();
  }

  private valueOf(edit: Edit, fields: Fields): string | undefined {
    if (edit.kind !== 'set') return edit.kind === 'uuid' ? `"${randomUUID()}"` : this.now;
    const { zone } = this.annotation.parsing;
    const text = edit.template.render(fields, zone);
    if (text === undefined) this.report.warnOnce(`${edit.key} is not set where ${edit.template.explain(fields, zone)}`);
    return JSON.stringify(text);
  }
}

function dropField(draft: Draft, name: string): void {
  changeField(draft, name, (owner, key) => owner.drop(key));
}

/** A nested field moves to the top. */
function renameField(draft: Draft, name: string, to: string, inMessage: string | undefined): void {
  const renamed = changeField(draft, name, (owner, key) => {
    if (owner === draft) return draft.rename(key, to);
    draft.add(to, owner.get(key)!);
    return owner.drop(key);
  });
  if (!renamed && inMessage !== undefined) draft.add(to, inMessage);
}

/** Calls `change` on the object that has a field, which may be a nested one. False if there is no such field. */
export function changeField(draft: Draft, name: string, change: (owner: Draft, key: string) => unknown): boolean {
  if (draft.get(name) !== undefined) {
    change(draft, name);
    return true;
  }
  for (let dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
    const outer = name.slice(0, dot);
    const json = draft.get(outer);
    const inner = json?.startsWith('{') ? Draft.of(json) : undefined;
    if (!inner || !changeField(inner, name.slice(dot + 1), change)) continue;
    // The change may have put another value in the outer field's place, and moved it to `_name`.
    draft.replace(draft.get(outer) === json ? outer : `_${outer}`, inner.toString());
    return true;
  }
  return false;
}
