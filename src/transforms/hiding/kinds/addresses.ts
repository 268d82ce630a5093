// Where a person or a machine is reached.
import { isInId } from './ids.ts';
import { digitsOf, findAll, type Kind } from './kind.ts';

const EMAIL = /(?<![\p{L}\d._%+-])[\p{L}\d._%+-]{1,256}@(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}/gu;

export const email: Kind = {
  find(text, found) {
    if (text.includes('@')) findAll(EMAIL, text, found);
  },
  hidden: '***@***',
  normal: (value) => value.toLowerCase(),
};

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
/** The seconds, the fraction or the zone of a time, with other numbers after it. */
const IN_TIME = /(?<=:\d\d[,:]|:\d\d(?:[.,]\d{1,9})? -)\d|(?<=:\d\d(?:[.,]\d{1,9})? )\+1[0-4][034][05] /y;

export const phone: Kind = {
  find(text, found) {
    findAll(PHONE, text, (start, end) => {
      IN_TIME.lastIndex = start;
      const inTime = IN_TIME.test(text) && !/^\d{11}$/.test(text.slice(start, end));
      if (!inTime && !isInId(text, start, end)) found(start, end);
    });
  },
  normal: digitsOf,
};

const IPV4 = /(?<!\w|\d\.)(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\w|\.\d)/g;

export const ipv4: Kind = { find: (text, found) => findAll(IPV4, text, found), hidden: '*.*.*.*' };
