// What a payment card has: its number, its security code and its magnetic stripe.
import { ID_NAME, isInId } from './ids.ts';
import { digitsOf, type Found, findAll, type Kind } from './kind.ts';

/** The issuers' prefixes, with the lengths that each uses. */
const ISSUED =
  /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7]|8[126]|9[78])\d{14}|3[47]\d{13}|3[05689]\d{12,17}|(?:5[06-8]|6\d)\d{11,17})$/;
const GAP = String.raw`(?:[ +]?[-._/][ +]?|[ \t+]{1,3})`;
/** It looks ahead and takes one digit, since what looks like a card can overlap a real one. */
const CARD_LIKE = new RegExp(
  String.raw`(?<!\d)(?=(\d{13,19}|\d{4}(?:(?:${GAP}\d{4,8}){1,4}(?:${GAP}\d{1,3})?|(?:${GAP}\d{3}){3})|\d{6}${GAP}\d{13}|\d{8}${GAP}\d{8})(?!\d))[2-689]`,
  'g',
);
/** After the number on track 2 come the expiry date and the service code. */
const STRIPE_REST = String.raw`[=D]\d\d(?:0[1-9]|1[0-2])\d{3}\d{0,20}F?(?![\dA-Za-z])`;
/** These put hex letters after a card's number: the rest of a stripe, or the padding of a chip's field. */
const HEX_FOLLOWS = new RegExp(
  String.raw`${STRIPE_REST}|(?:(?<=(?<![\dA-Za-z])\d{16,19})F{1,7}|D\d\d(?:0[1-9]|1[0-2]))(?![\dA-Za-z])`,
  'y',
);

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

export const isCard = (digits: string): boolean => ISSUED.test(digits) && passesLuhn(digits);

/** How much of some groups of digits is a card's number, or 0. The expiry date may follow it. */
function cardLength(groups: string): number {
  let [digits, length] = ['', 0];
  for (const { 0: group, index } of groups.matchAll(/\d+/g)) {
    digits += group;
    if (digits.length >= 13 && isCard(digits)) length = index + group.length;
  }
  return length;
}

function isSomethingElse(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 30), start);
  const whole = /^\d+$/.test(text.slice(start, end));
  const isFraction = /\d\.$/.test(before) || (!whole && /:\d\d,$/.test(before));
  if (isFraction || (whole && ID_NAME.test(before.replace(/["']? ?[=:] ?["']?$|$/, (sign) => (sign ? '' : ' ')))))
    return true;
  HEX_FOLLOWS.lastIndex = end;
  return !HEX_FOLLOWS.test(text) && isInId(text, start, end);
}

function findCards(text: string, found: Found): void {
  if (text.length < 13) return;
  CARD_LIKE.lastIndex = 0;
  for (let match = CARD_LIKE.exec(text); match; match = CARD_LIKE.exec(text)) {
    const end = match.index + cardLength(match[1]!);
    if (end > match.index && !isSomethingElse(text, match.index, end)) found(match.index, end);
  }
}

export const card: Kind = { find: findCards, spares: ID_NAME, shown: [0, 4], normal: digitsOf };

const CODE_NAME = `cv[vcn]2?(?:[_ -]?(?:code|number|value))?|cav2|security[_ -]?code|card[_ -]?(?:code|verification(?:[_ -]?(?:code|value))?)|(?:(?<![a-z])|card)(?:csc|pin(?:[_ -]?code)?)`;
const NAMED_CODE = new RegExp(
  String.raw`((?:${CODE_NAME})["'\]]?(?:\s{0,4}(?:=>|[=:>#])\s{0,4}| is | value=| )["'[(]?)\d{3,6}(?![\w:-]|\.\d)`,
  'gi',
);
/** The expiry date and the code, as they follow a card's number in a list. */
const AFTER_CARD = /([ |,;:]{1,3}(?:0[1-9]|1[0-2])[/|-]?(?:20)?\d\d[ |,;:]{1,3})\d{3,4}(?![\w:-]|\.\d)/y;

export const cvv: Kind = {
  find(text, found) {
    findAll(NAMED_CODE, text, found);
    findCards(text, (_, end) => {
      AFTER_CARD.lastIndex = end;
      const expiry = AFTER_CARD.exec(text)?.[1];
      if (expiry) found(end + expiry.length, AFTER_CARD.lastIndex);
    });
  },
  names: new RegExp(`(?:${CODE_NAME})$`, 'i'),
  values: /^\s*\d{1,6}\s*$/,
  hidden: '***',
  neverHashed: true,
};

const STRIPE = new RegExp(
  String.raw`%?B(\d{13,19}) {0,6}\^[^^\n]{0,30}\^\d{4}(?:[^?\n"]{0,60}\?|\w{0,60})|;?(?<!\d)(\d{13,19})${STRIPE_REST}\??`,
  'g',
);
const TRACK_NAME = 'track[_ -]?(?:[123](?:[_ -]?(?:data|equivalent))?|data)|mag(?:netic)?[_ -]?stripe|pin[_ -]?block';
const NAMED_TRACK = new RegExp(String.raw`((?:${TRACK_NAME})["']? ?[=:>] ?["']?)[%;]?[\w^=/]{8,}\??`, 'gi');

export const track: Kind = {
  find(text, found) {
    if (text.length < 16) return;
    for (const { 0: stripe, 1: first, 2: second, index } of text.matchAll(STRIPE))
      if (isCard((first ?? second)!)) found(index, index + stripe.length);
    findAll(NAMED_TRACK, text, found);
  },
  names: new RegExp(`(?:${TRACK_NAME})$`, 'i'),
  hidden: '***',
  neverHashed: true,
};
