const NOT_TEXT: [opening: RegExp, what: string][] = [
  [/^BZh\d1AY/, 'bzip2'],
  [/^\xfd7zXZ/, 'xz'],
  [/^\x04\x22\x4d\x18/, 'lz4'],
  [/^PK\x03\x04/, 'zip'],
];

/** Why a file with these first bytes would come out as garbage, if it would. */
export function whyNotText(head: Buffer, encoding = 'utf-8'): string | undefined {
  const start = head.toString('latin1', 0, 8);
  const packer = NOT_TEXT.find(([opening]) => opening.test(start))?.[1];
  if (packer) return `it is compressed with ${packer}; unpack it, or use gzip or zstd`;
  const wide = /^(?:\xff\xfe|(?:[^\0]\0){4})/.test(start)
    ? 'utf-16le'
    : /^(?:\xfe\xff|(?:\0[^\0]){4})/.test(start) && 'utf-16be';
  return wide && wide !== encoding ? `it is UTF-16; read it with logkit tail --encoding ${wide}` : undefined;
}
