import { Trouble } from '../../base/errors.ts';

const ENGLISH = 'january february march april may june july august september october november december'.split(' ');
/** Where two languages give one word to different months, the earlier wins. */
const LANGUAGES = 'de de-AT fr es it pt nl sv da nb fi pl cs ru uk tr ro hu el id zh ja ko'.split(' ');

const folded = (word: string) => word.toLowerCase().replace(/\.$/, '');

const english = new Map(ENGLISH.flatMap((name, at) => [name, name.slice(0, 3)].map((word) => [word, at + 1] as const)));
english.set('sept', 9);
const byLocale = new Map<string, Map<string, number>>();

function namesIn(locales: readonly string[]): Map<string, number> {
  const names = locales.flatMap((locale) =>
    (['long', 'short'] as const).flatMap((month) =>
      // Some languages inflect a month that has a day beside it.
      ([undefined, 'numeric'] as const).flatMap((day) => {
        const format = new Intl.DateTimeFormat(locale, { month, day, timeZone: 'UTC' });
        return ENGLISH.map((_, at) => {
          const parts = format.formatToParts(Date.UTC(2001, at, 15));
          return [folded(parts.find(({ type }) => type === 'month')?.value ?? ''), at + 1] as const;
        });
      }),
    ),
  );
  // The C library cuts most names to three letters, where Intl keeps more.
  const cut = names.map(([name, month]) => [name.slice(0, 3), month] as const);
  return new Map([...names, ...cut].reverse());
}

/** 1 to 12 for a month's name, long or short, in English or else in `locale` or any common language. */
export function monthNumber(word: string, locale = ''): number | undefined {
  const name = folded(word);
  const known = english.get(name) ?? Number(/^(\d\d?)[月월]?$/.exec(name)?.[1]);
  if (known) return known;
  if (!byLocale.has(locale)) byLocale.set(locale, namesIn(locale ? [locale] : LANGUAGES));
  return byLocale.get(locale)!.get(name);
}

/** Takes `de`, `pt-BR` or `zh_CN.UTF-8`. */
export function parseLocale(text: string): string {
  const tag = text.replace(/\..*/, '').replace('_', '-');
  if (!/^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2})?$/i.test(tag) || Intl.DateTimeFormat.supportedLocalesOf(tag).length === 0)
    throw new Trouble('expected a language such as de, fr or zh-CN');
  return tag;
}
