import { existsSync } from 'node:fs';

/** Each has the name of one of logkit's own files, and gives the folder in which a second file must prove that. */
const KINDS: [name: RegExp, proof: string][] = [
  [/^(.*\/)(?:\d{12}\.seg|state(?:\.(?:prev|health|tmp))*)$/, 'state.lock'],
  [/^(.*\/)(?:[^/]+\/\d{4}-\d\d-\d\dT\d\d\/[^/]+|\.logkit-store)$/, '.logkit-store'],
];

/** Whether a file is part of a buffer or a store. A wide glob can match those, and they are no logs. */
export function isBufferOrStore(path: string): boolean {
  return KINDS.some(([name, proof]) => {
    const folder = name.exec(path)?.[1];
    return folder !== undefined && existsSync(folder + proof);
  });
}
