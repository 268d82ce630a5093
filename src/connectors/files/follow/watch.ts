import { type FSWatcher, watch } from 'node:fs';
import { errorCode } from '../../../base/errors.ts';
import type { Report } from '../../../base/report.ts';
import { isAbsence } from '../../../input/finding/disk-file.ts';

const LIMITS: Record<string, string> = {
  ENOSPC: 'fs.inotify.max_user_watches',
  EMFILE: 'fs.inotify.max_user_instances',
};

/** Hears of changes in folders. It can miss some, so it only brings forward what a scan would find. */
export class FolderWatch {
  /** False while some folder cannot be watched. */
  complete = true;
  private readonly watchers = new Map<string, FSWatcher>();

  /** `heard` gets the path that was written to, or nothing if a name came or went. It hears nothing of `own`. */
  constructor(
    private readonly heard: (written: string | undefined) => void,
    private readonly own: ReadonlySet<string>,
    private readonly report: Report,
  ) {}

  /** Watches exactly these folders. True if one is new, and so may have changed unheard. */
  cover(folders: ReadonlySet<string>): boolean {
    for (const folder of this.watchers.keys()) if (!folders.has(folder)) this.drop(folder);
    const before = this.watchers.size;
    this.complete = true;
    for (const folder of folders) {
      if (this.watchers.has(folder)) continue;
      try {
        const watcher = watch(folder, (kind, name) => {
          if (this.own.has(`${folder}/${name}`)) return;
          // The folder itself may be what went; the next scan then watches whatever has its name.
          if (kind === 'rename' && folder.endsWith(`/${name}`)) this.drop(folder);
          this.heard(kind === 'change' ? `${folder}/${name}` : undefined);
        });
        this.watchers.set(
          folder,
          watcher.on('error', () => this.drop(folder)),
        );
      } catch (error) {
        this.complete &&= isAbsence(error);
        const limit = LIMITS[errorCode(error) ?? ''];
        if (limit) this.report.warnOnce(`${limit} is reached; polling instead, which is slower to notice new lines`);
      }
    }
    return this.watchers.size > before;
  }

  close(): void {
    this.cover(new Set());
  }

  private drop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
