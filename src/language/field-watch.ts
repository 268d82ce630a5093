import { nearest } from '../base/nearest.ts';
import type { Report } from '../base/report.ts';
import { detached, plural } from '../base/text.ts';
import type { Event } from '../reading/event.ts';
import { SPELLINGS } from '../reading/formats/layer.ts';
import type { Batch } from '../records/batch.ts';

const MAX_NAMES = 500;
/** So many records of each batch are searched for names to suggest, and for two fields of one name. */
const SAMPLED = 10;
/** After so many records of a file have been, only one in this many is. */
const [SAMPLED_AT_FIRST, SAMPLED_LATER] = [200, 21];
const FILES_NAMED = 5;

/** What a watch has learnt, as data that one thread can hand to another. */
export interface Sightings {
  /** For each `FILE` argument that had a record, the fields not seen in it. Other input is under ''. */
  unseen: Map<string, string[]>;
  names: Set<string>;
}

/** Notices what makes a field miss: a mistyped name, a file that lacks it, or another field of the same name. */
export class FieldWatch {
  readonly sightings: Sightings = { unseen: new Map(), names: new Set() };
  private readonly fields: string[];
  private file: string | undefined;
  private unseen: string[];
  private samples = 0;

  constructor(
    fields: readonly string[],
    private readonly report: Report,
  ) {
    this.fields = [...new Set(fields)];
    this.unseen = this.fields;
  }

  /** Whether each field has been seen in the file at hand. */
  get isSatisfied(): boolean {
    return this.unseen.length === 0;
  }

  /** Opens the event on a batch, and looks at as many of its records as it must. */
  see(batch: Batch, event: Event, skips?: (number: number) => boolean): void {
    if (this.fields.length === 0) return;
    for (event.open(batch); event.next() && (event.number < SAMPLED || !this.isSatisfied); )
      if (!skips?.(event.number)) this.look(event);
  }

  /** Like `see`, for one record that is being read anyway. */
  look(event: Event): void {
    if (event.number < SAMPLED || this.file === undefined) this.sample(event);
    if (this.isSatisfied) return;
    this.unseen = this.unseen.filter((field) => (event.json(field) ?? event.text(field)) === undefined);
    this.sightings.unseen.set(this.file ?? '', this.unseen);
  }

  /** What it has seen of the file at hand, for `absorb`. */
  latest(): Sightings {
    const unseen = new Map(this.file === undefined ? [] : [[this.file, this.unseen]]);
    return { unseen, names: new Set(this.sightings.names) };
  }

  /** Takes in what another watch has seen of other parts of the input. */
  absorb({ unseen, names }: Sightings): void {
    for (const name of names) this.sightings.names.add(name);
    for (const [file, fields] of unseen) {
      const ours = this.sightings.unseen.get(file) ?? fields;
      const left = ours.filter((field) => fields.includes(field));
      this.sightings.unseen.set(file, left);
      if (file === this.file) this.unseen = left;
    }
  }

  finish(): void {
    const { unseen, names } = this.sightings;
    for (const field of this.fields) {
      const files = [...unseen]
        .filter(([, fields]) => fields.includes(field))
        .map(([file]) => file || 'standard input');
      if (files.length === 0) continue;
      if (files.length < unseen.size) {
        const more = files.length > FILES_NAMED ? ` and ${plural(files.length - FILES_NAMED, 'more file')}` : '';
        this.report.warn(`no record in ${files.slice(0, FILES_NAMED).join(', ')}${more} has the field '${field}'`);
        continue;
      }
      const near = nearest(field, names);
      const hint =
        near.length > 0 ? `Did you mean ${near.join(' or ')}?` : `There are: ${[...names].slice(0, 20).join(', ')}.`;
      this.report.warn(`no record has the field '${field}'.${names.size > 0 ? ` ${hint}` : ''}`);
    }
  }

  /** Whether some field is in no record at all, which is reason enough for an empty answer. */
  get missesAField(): boolean {
    const files = [...this.sightings.unseen.values()];
    return files.length > 0 && this.fields.some((field) => files.every((unseen) => unseen.includes(field)));
  }

  private sample(event: Event): void {
    const { unseen, names } = this.sightings;
    const file = event.record.batch.provenance?.file ?? '';
    if (file !== this.file) {
      this.file = file;
      this.samples = 0;
      this.unseen = unseen.get(file) ?? this.fields;
      unseen.set(file, this.unseen);
    }
    if (++this.samples > SAMPLED_AT_FIRST && this.samples % SAMPLED_LATER !== 0 && this.isSatisfied) return;
    if (!this.isSatisfied && names.size < MAX_NAMES) for (const key of event.keys()) names.add(detached(key));
    for (const field of this.fields) {
      const own = Object.hasOwn(SPELLINGS, field) || field === 'msg' ? undefined : event.record.text(field);
      const inner = own === undefined ? undefined : event.layers().find((layer) => (layer.text(field) ?? own) !== own);
      if (inner && event.text(field) === own)
        this.report.warnOnce(`records have a field '${field}', and another in their text. That one is _${field}.`);
    }
  }
}
