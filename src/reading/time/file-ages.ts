import { statSync } from 'node:fs';
import { detached } from '../../base/text.ts';

/** How long the time at which a file was last written is trusted. */
const TRUSTED_MS = 60_000;
const MAX_FILES = 10_000;

/** When files were last written, which settles the year of a time that has none. */
export class FileAges {
  private readonly known = new Map<string, { at: number | undefined; checked: number }>();

  /** Undefined if the file is gone, or on another machine. */
  lastWritten(file: string): number | undefined {
    const now = Date.now();
    let age = this.known.get(file);
    if (!age || now - age.checked > TRUSTED_MS) {
      if (this.known.size > MAX_FILES) this.known.clear();
      age = { at: modifiedAt(file), checked: now };
      this.known.set(detached(file), age);
    }
    return age.at;
  }
}

function modifiedAt(file: string): number | undefined {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return undefined;
  }
}
