import { Trouble } from '../../base/errors.ts';
import { escapeRegex } from '../../base/text.ts';
import { MONTH, WEEKDAY, ZONE } from './time-shapes.ts';

const digits = (name: string, count: string) => String.raw`(?<${name}>\d{${count}})`;

/** Each part of a time: its strftime letters, its spellings in Java, and its pattern. */
const PARTS: [strftime: string, java: RegExp, pattern: string][] = [
  ['Y', /^(?:[yuY]{3,}|[yuY])$/, digits('year', '4')],
  ['y', /^[yuY]{2}$/, digits('year', '2')],
  ['m', /^MM?$/, digits('month', '1,2')],
  ['bBh', /^M{3,}$/, MONTH],
  ['de', /^dd?$/, ` ?${digits('day', '1,2')}`],
  ['HIkl', /^[HhK]{1,2}$/, ` ?${digits('hour', '1,2')}`],
  ['', /^kk?$/, digits('hourFromOne', '1,2')],
  ['M', /^mm?$/, digits('minute', '1,2')],
  ['S', /^ss?$/, digits('second', '1,2')],
  ['fLN', /^[Sn]+$/, digits('fraction', '1,9')],
  ['p', /^a$/, '(?<half>[AaPp][Mm])'],
  ['zZ', /^[XxZzV]+$/, ZONE],
  ['aA', /^E+$/, WEEKDAY],
  ['s', /^$/, String.raw`(?<epoch>\d{9,19}(?:\.\d{1,9})?)`],
];

/** A pattern for times written in strftime's notation, or in Java's if there is no %. */
export function timePattern(format: string): string {
  const found = (token: string, part: (typeof PARTS)[number] | undefined) => {
    if (!part)
      throw new Trouble(
        `${token} in '${format}' is not a part of a time. Try '%d.%m.%Y %H:%M:%S' or 'dd.MM.yyyy HH:mm:ss'.`,
      );
    return part[2];
  };
  if (format.includes('%')) {
    return format
      .replaceAll('%F', '%Y-%m-%d')
      .replaceAll('%T', '%H:%M:%S')
      .replace(/%[-:\d]?(.?)|[^%]+/gs, (token, letter?: string) => {
        if (letter === undefined || letter === '%') return escapeRegex(letter ?? token);
        return found(
          token,
          PARTS.find(([letters]) => letter !== '' && letters.includes(letter)),
        );
      });
  }
  return format.replace(/'([^']*)'|([A-Za-z])\2*|./gs, (token, quoted?: string, letter?: string) => {
    if (letter === undefined || letter === 'T') return escapeRegex(quoted ?? token);
    return found(
      token,
      PARTS.find(([, java]) => java.test(token)),
    );
  });
}

export function compileTimeFormat(format: string): RegExp {
  const pattern = timePattern(format);
  const names = pattern.match(/\(\?<\w+>/g) ?? [];
  if (new Set(names).size < names.length)
    throw new Trouble(`'${format}' has one part of a time twice. Months are %m or MM, and minutes %M or mm.`);
  if (!/<(?:month|epoch)>/.test(pattern)) throw new Trouble(`'${format}' has no month, so it cannot give a time`);
  return new RegExp(pattern);
}
