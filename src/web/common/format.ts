export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Local time as `2026-01-01 10:00:00.000`, cut to a length. */
export function clock(time: number, length = 19): string {
  const wall = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return wall.toISOString().replace('T', ' ').slice(0, length);
}

/** About how many milliseconds a window such as `5m` has. */
export function lengthOf(window: string): number {
  const seconds: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800, mo: 2_592_000, y: 31_536_000 };
  return Number.parseFloat(window) * 1000 * (seconds[window.replace(/^[\d. ]+/, '')] ?? 0.001);
}

/** The start of a window, no finer than the window is. */
export function windowLabel(time: number, window = ''): string {
  const lengths: Record<string, number> = { y: 4, mo: 7, w: 10, d: 10, h: 16, m: 16 };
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
