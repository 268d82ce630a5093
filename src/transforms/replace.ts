import { forEachGuarded, mayBacktrack } from '../base/regex.ts';
import type { Report } from '../base/report.ts';
import { Zone } from '../base/zone.ts';
import type { Stage } from '../delivery/contracts.ts';
import { FieldWatch } from '../language/field-watch.ts';
import { Event } from '../reading/event.ts';
import { SPELLINGS, spellingIn } from '../reading/formats/layer.ts';
import { Batch } from '../records/batch.ts';
import { Draft } from '../records/draft.ts';
import { VALUE_END, VALUE_START } from '../records/kernels/json-scanner.ts';
import { LogRecord } from '../records/record.ts';
import { BatchWriter } from '../records/writer.ts';
import { changeField } from './annotate.ts';
import { MASK_NAMES, MASKS, type Mask } from './masks.ts';

type Change = (text: string, key: string | undefined) => string;

/** Just past the string that opens at `start`. A regular expression would run out of stack on a long one. */
function stringEnd(json: string, start: number): number {
  let at = start + 1;
  while (json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at + 1;
}

/** Changes each string and number in a JSON value. Those that stay the same keep their spelling. */
function changeLeaves(json: string, name: string, change: Change): string {
  const token = /"|-?\d[\d.e+-]*/gi;
  const colon = /\s*:/y;
  let [changed, copied, key] = ['', 0, name];
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const quoted = match[0] === '"';
    if (quoted) token.lastIndex = stringEnd(json, match.index);
    const text: string = quoted ? JSON.parse(json.slice(match.index, token.lastIndex)) : match[0];
    colon.lastIndex = token.lastIndex;
    const isKey = colon.test(json);
    if (isKey) key = text;
    const result = isKey ? text : change(text, key);
    if (result === text) continue;
    changed += json.slice(copied, match.index) + JSON.stringify(result);
    copied = token.lastIndex;
  }
  return changed + json.slice(copied);
}

/** Undefined if the value is absent or stays the same. */
function changeJson(json: string | undefined, key: string, change: Change): string | undefined {
  const changed = json && changeLeaves(json, key, change);
  return changed === json ? undefined : changed;
}

function changeSlot(record: LogRecord, slot: number, key: string, change: Change): string | undefined {
  if (!record.isStringAt(slot)) return changeJson(record.jsonAt(slot), key, change);
  const text = record.textAt(slot)!;
  const changed = change(text, key);
  return changed === text ? undefined : JSON.stringify(changed);
}

/**
 * A record with some of its fields changed, or undefined if they stay the same. To change a field that is only in the
 * text, the record's fields are written out first, as `parse` would.
 */
function changeFields(event: Event, names: readonly string[], change: Change): string | undefined {
  const { record } = event;
  const changes = names.flatMap((name) => {
    const field = name === 'message' ? (spellingIn(record, SPELLINGS.message) ?? name) : name;
    const slot = record.find(field);
    const json = slot >= 0 ? changeSlot(record, slot, field, change) : changeJson(event.json(field), field, change);
    return json === undefined ? [] : { field, json };
  });
  if (changes.length === 0) return undefined;
  if (changes.some(({ field }) => record.json(field) === undefined)) return changeWritten(event, names, change);
  const draft = new Draft(record);
  for (const { field, json } of changes) changeField(draft, field, (owner, key) => owner.replace(key, json));
  return String(draft);
}

function changeWritten(event: Event, names: readonly string[], change: Change): string {
  const draft = event.written();
  for (const name of names)
    changeField(draft, name, (owner, key) => owner.replace(key, changeLeaves(owner.get(key)!, name, change)));
  return String(draft);
}

/** Changes the named fields. A user's `pattern` gets a time limit. */
function fieldStage(fields: readonly string[], change: Change, pattern: RegExp | undefined, report: Report): Stage {
  const writer = new BatchWriter();
  const watch = new FieldWatch(fields, report);
  const event = new Event({ zone: Zone.local }, report);
  return {
    push(batch) {
      watch.see(batch, event);
      event.open(batch);
      const results = new Array<string | undefined>(batch.count);
      const compute = (number: number) => {
        event.number = number;
        results[number] = changeFields(event, fields, change);
      };
      const giveUp = (number: number) => {
        event.number = number;
        results[number] = new Draft(event.record).replace('@unreplaced', 'true').toString();
        report.runaway([pattern!.source], 'goes on as it was, marked @unreplaced');
      };
      if (pattern && mayBacktrack(pattern)) forEachGuarded(batch.count, compute, giveUp);
      else for (let number = 0; number < batch.count; number++) compute(number);
      writer.open(batch);
      for (const record = new LogRecord(batch); record.next(); writer.ended()) {
        const result = results[record.number];
        if (result === undefined) writer.keep(record);
        else writer.record(result);
      }
      return writer.take();
    },
    end() {
      watch.finish();
      return Batch.empty;
    },
  };
}

/** Replaces every match. `replacement` is as `String.replace` takes it. */
export function replaceStage(pattern: RegExp, replacement: string, fields: readonly string[], report: Report): Stage {
  return fieldStage(fields, (text) => text.replace(pattern, replacement), pattern, report);
}

/** Masks the named fields, or with none every value but `@id`. */
export function maskStage(masks: readonly Mask[], fields: readonly string[], report: Report): Stage {
  const steps = MASK_NAMES.filter((name) => masks.includes(name)).map((name) => MASKS[name]);
  const change: Change = (text, key) => steps.reduce((masked, step) => step(masked, key), text);
  if (fields.length > 0) return fieldStage(fields, change, undefined, report);
  const writer = new BatchWriter();
  return {
    push(batch) {
      writer.open(batch);
      for (const record = new LogRecord(batch); record.next(); writer.ended()) {
        let copied = record.start;
        for (const slot of record.fieldSlots()) {
          const key = record.keyAt(slot);
          const json = key === '@id' ? undefined : changeSlot(record, slot, key, change);
          if (json === undefined) continue;
          writer.copy(copied, record.slots[slot + VALUE_START]!);
          writer.text(json);
          copied = record.slots[slot + VALUE_END]!;
        }
        writer.copy(copied, record.end);
      }
      return writer.take();
    },
  };
}
