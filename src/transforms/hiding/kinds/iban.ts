import { isInId } from './ids.ts';
import type { Kind } from './kind.ts';

/** How many characters an IBAN has in each country. */
const LENGTHS = new Map(
  Object.entries({
    15: 'NO',
    16: 'BE',
    18: 'DK FI FK FO GL NL SD',
    19: 'MK SI',
    20: 'AT BA EE KZ LT LU MN XK',
    21: 'CH HR LI LV',
    22: 'BG BH CR DE GB GE IE ME RS VA',
    23: 'AE GI IL IQ OM SO TL',
    24: 'AD CZ ES MD PK RO SA SE SK TN VG',
    25: 'LY PT ST',
    26: 'IR IS TR',
    27: 'BI DJ FR GR IT MC MR SM',
    28: 'AL AZ BY CY DO GT HN HU LB NI PL SV',
    29: 'BR EG PS QA UA',
    30: 'JO KW MU YE',
    31: 'MT SC',
    32: 'LC',
    33: 'RU',
  }).flatMap(([length, countries]) => countries.split(' ').map((country) => [country, Number(length)] as const)),
);
const OPENING = /(?:(?<![A-Za-z\d])|(?<=iban))[A-Za-z]{2}(?= ?\d\d(?:[ +.-]?[A-Za-z\d]){11})/gi;
/** Only a country in capitals may stand apart, and then so do the check digits. `at 2026-03-01 10.00.00` is a time. */
const USUAL_START = /^(?:[A-Z]{2} \d\d |[A-Za-z]{2}\d\d)/;
const SIGN = /[A-Za-z\d]/;

function passesCheck(iban: string): boolean {
  let rest = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    rest = (rest * (value > 9 ? 100 : 10) + value) % 97;
  }
  return rest === 1;
}

const normal = (value: string) => value.replace(/[^a-z\d]/gi, '').toUpperCase();

export const iban: Kind = {
  find(text, found) {
    if (text.length < 15) return;
    for (const { 0: country, index: start } of text.matchAll(OPENING)) {
      let [end, left] = [start, LENGTHS.get(country.toUpperCase()) ?? 0];
      if (left === 0) continue;
      for (; left > 0; left--, end++) {
        if (/[ +.-]/.test(text[end] ?? '')) end++;
        if (!SIGN.test(text[end] ?? '')) break;
      }
      const spelled = text.slice(start, end);
      if (left > 0 || SIGN.test(text[end] ?? '') || !USUAL_START.test(spelled) || !passesCheck(normal(spelled)))
        continue;
      // BE and DE are hex digits too, but the account numbers of such countries have no letters.
      if (/^..\d+$/.test(spelled) || !isInId(text, start, end)) found(start, end);
    }
  },
  shown: [2, 4],
  normal,
};
