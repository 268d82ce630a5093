// The one zone in which the page cuts, labels and reads times.
const REMEMBERED = 'logkit-zone';
const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

function clockIn(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
}

let present = { name: BROWSER_ZONE, clock: clockIn(BROWSER_ZONE) };

export const zoneName = (): string => present.name;

export const zoneNames = (): string[] => [...new Set([BROWSER_ZONE, 'UTC', ...Intl.supportedValuesOf('timeZone')])];

export const rememberZone = (name: string): void => localStorage.setItem(REMEMBERED, name);

/** Takes the zone that the URL names, else the one last chosen, else the browser's. */
export function adoptZone(named: string | undefined): void {
  const name = named ?? localStorage.getItem(REMEMBERED) ?? BROWSER_ZONE;
  try {
    if (name !== present.name) present = { name, clock: clockIn(name) };
  } catch {
    // The zone stays as it was, and the page shows which that is.
  }
}

function offsetAt(time: number): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(present.clock.format(time)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** A time as `2026-01-01 10:00:00.000`, cut to a length. */
export const clock = (time: number, length = 19): string =>
  new Date(time + offsetAt(time)).toISOString().replace('T', ' ').slice(0, length);

/** The instant at which the zone's clocks show `2026-01-01T10:00`. */
export function instantAt(text: string): number {
  const wall = Date.parse(`${text}Z`);
  return wall - offsetAt(wall - offsetAt(wall));
}
