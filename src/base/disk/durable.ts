import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdir, open, rename } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';

/** Makes a folder's entries, such as a new or renamed file, survive a power cut. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}

/** Like `mkdir -p`, and the new folders survive a power cut. */
export async function makeFolder(path: string): Promise<void> {
  const first = await mkdir(resolve(path), { recursive: true });
  if (first === undefined) return;
  for (let made = resolve(path); made.length >= first.length; made = dirname(made)) await syncFolder(dirname(made));
}

/** Replaces a file so that a crash leaves the old content or the new, whole. One writer at a time. */
export async function replaceFile(path: string, content: string | Uint8Array, mode = 0o644): Promise<void> {
  const temporary = `${path}.tmp`;
  const file = await open(temporary, 'w', mode);
  try {
    await file.writeFile(content);
    await file.datasync();
  } finally {
    await file.close();
  }
  await rename(temporary, path);
  await syncFolder(dirname(path));
}

/** Throws the system's error if a file could not be written, or made together with its folders. */
export function checkWritable(path: string): void {
  let nearest = resolve(path);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const isItself = nearest === resolve(path);
  if (isItself === statSync(nearest).isDirectory())
    throw new Error(isItself ? 'it is a folder' : `${nearest} is not a folder`);
  accessSync(nearest, constants.W_OK);
}
