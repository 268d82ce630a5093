// Each pattern starts only at the edge of a word or has bounded repeats, so that it fails in linear time.

const HIDDEN = '***';

const CARD_LIKE = /(?<!\d\.?)[2-6](?:[ -]?\d){12,18}/g;
/** The issuers' prefixes, with the lengths that each uses. */
const ISSUED =
  /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[05689]\d{12,17}|(?:5[06-8]|6\d)\d{11,17})$/;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

const isDigit = (code: number) => code >= 0x30 && code <= 0x39;

/** Where the last four digits begin of the longest card number at `start`, or -1. Other digits may follow it. */
function shownFrom(text: string, start: number, end: number): number {
  const places: number[] = [];
  let [digits, shown] = ['', -1];
  for (let at = start; at < end; at++) {
    if (!isDigit(text.charCodeAt(at))) continue;
    digits += text[at];
    places.push(at);
    const whole = digits.length >= 13 && !isDigit(text.charCodeAt(at + 1));
    if (whole && ISSUED.test(digits) && passesLuhn(digits)) shown = places.at(-4)!;
  }
  return shown;
}

function maskCards(text: string): string {
  let [masked, copied] = ['', 0];
  CARD_LIKE.lastIndex = 0;
  for (let match = CARD_LIKE.exec(text); match; match = CARD_LIKE.exec(text)) {
    const shown = shownFrom(text, match.index, CARD_LIKE.lastIndex);
    // What looks like a card can overlap a real one, so the search goes on inside it.
    CARD_LIKE.lastIndex = match.index + 1;
    if (shown <= copied) continue;
    const from = Math.max(match.index, copied);
    masked += text.slice(copied, from) + text.slice(from, shown).replace(/\d/g, '*');
    copied = shown;
  }
  return masked + text.slice(copied);
}

const EMAIL = /(?<![\p{L}\d._%+-])[\p{L}\d._%+-]{1,256}(?:@|%40)(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}/gu;

const PHONE = new RegExp(
  `(?<![\\w+]|\\d[.-])(?:${[
    /\+[1-9](?:[ .-]?\(?\d\)?){7,14}/,
    /(?:1[ .-])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}/,
    /1[3-9]\d(?:\d{8}|[ -]\d{4}[ -]\d{4})/,
    /0[1-9]\d{1,3}[ -]\d{3,4}[ -]?\d{3,4}/,
  ]
    .map(({ source }) => source)
    .join('|')})(?!\\w|[.-]\\d)`,
  'g',
);

const SECRET_NAME =
  'pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|secret|private)[_-]?key|authorization|cookie';
const SECRET_KEY = new RegExp(`(?:${SECRET_NAME})$`, 'i');
const NAMED_SECRET = new RegExp(
  `((?:${SECRET_NAME})(?:\\\\?["'])? ?[=:] ?)(?:(")(?:[^"\\\\\\n]|\\\\.){1,8192}|(')[^'\\n]+|(\\\\")?(?:(?:Bearer|Basic) )?[^\\s"'&,;\\\\]+)`,
  'gi',
);
const BARE_SECRET =
  /(?<=\bBearer )[\w.~+/=-]{8,}|(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|A[KS]IA[A-Z\d]{16}\b|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|[sr]k_live_)[\w-]{16,})|(?<=:\/\/[^\s:/@]{0,64}:)[^\s/@]{1,256}(?=@)/g;

const IPV4 = /(?<!\w|\d\.)(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\w|\.\d)/g;

/** Each takes a value's text, and the name of its field if it has one. */
export const MASKS = {
  token: (text: string, key?: string) =>
    key !== undefined && text !== '' && SECRET_KEY.test(key)
      ? HIDDEN
      : text.replace(NAMED_SECRET, `$1$2$3$4${HIDDEN}`).replace(BARE_SECRET, HIDDEN),
  email: (text: string) => (text.includes('@') || text.includes('%40') ? text.replace(EMAIL, '***@***') : text),
  card: maskCards,
  phone: (text: string) => text.replace(PHONE, (number) => number.replace(/\d/g, '*')),
  ipv4: (text: string) => text.replace(IPV4, '*.*.*.*'),
};

export type Mask = keyof typeof MASKS;
export const MASK_NAMES = Object.keys(MASKS) as Mask[];
