const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Spells out control and text-direction characters, so that log text cannot drive a terminal. Keeps tab and newline. */
export function harmless(text: string): string {
  return text.replace(CONTROLS, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`;
  });
}

/** A copy that shares no memory. A slice keeps the whole batch that it was cut from alive, so copy what you keep. */
export function detached(text: string): string {
  return Buffer.from(text, 'utf16le').toString('utf16le');
}

/** A count with commas between its thousands. The first call of `toLocaleString` takes as long as all of a start. */
export const withCommas = (count: number): string => String(count).replace(/(?<!\.\d*)\B(?=(?:\d{3})+(?!\d))/g, ',');

export function plural(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** The start of a text on one line, to quote in a message. */
export function excerpt(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** A text without the codes that colour it on a terminal. */
export function uncoloured(text: string): string {
  return text.includes('\x1b') ? text.replace(/\x1b\[[\d;:]{0,60}[mK]/g, '') : text;
}
