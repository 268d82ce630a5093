import { clock } from './zone.ts';

/** The start of a window, no finer than the window is. */
export function windowLabel(time: number, window = ''): string {
  const lengths: Record<string, number> = { y: 4, mo: 7, w: 10, d: 10, h: 16, m: 16, ms: 23 };
  return clock(time, lengths[window.replace(/^[\d.]+/, '')]);
}

export const figure = (value: number): string =>
  value.toLocaleString('en-US', Math.abs(value) < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 3 });

export const compact = (value: number): string =>
  value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

export const size = (bytes: number): string =>
  bytes < 1000 ? `${bytes} B` : compact(bytes).replace('B', 'G').replace(/\D$/, ' $&B');

export function span(ms: number): string {
  const units = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };
  const [unit, length] = Object.entries(units).find(([, length]) => ms >= length) ?? ['millisecond', 1];
  return counted(Math.round(ms / length), unit);
}

export const sentence = (text: string): string =>
  text.replace(/^[a-z](?=[a-z]*[ :,]|[a-z]+$)/, (first) => first.toUpperCase());

export const percent = (share: number): string => `${Number((100 * share).toFixed(share < 0.1 ? 2 : 1))}%`;

export const listed = (names: string[]): string => new Intl.ListFormat('en-GB').format(names);

/** Spells out the characters that could hide text or turn it round. */
export const visible = (text = ''): string =>
  text.replace(
    /[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
