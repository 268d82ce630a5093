import { sameness } from '../../reading/value/group.ts';
import { textOf } from '../../records/fields.ts';
import { equality, spelledField } from './terms.ts';

/** The filter for the events that `stats --by FIELD` counts together with this JSON value. */
export function groupTerm(field: string, json: string): string {
  const text = textOf(sameness(json));
  return text === undefined ? `not ${spelledField(field)}=*` : equality(field, text, true);
}
