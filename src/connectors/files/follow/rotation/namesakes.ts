// A namesake is a file that is named after a log, where the name does not show a rotation: `a-1.log`, `a.log.x7`.
// It may be a generation of the log or something else, so it is sent only on evidence, and otherwise reported.
import { inodeOf } from '../../../../base/disk/stream-name.ts';
import type { Report } from '../../../../base/report.ts';
import { shapeOfName } from '../../../../input/finding/rotated-names.ts';
import type { KnownFiles } from '../state/known-files.ts';
import type { FolderScan, SeenFile } from './folder-scan.ts';

/** How long after a log's rotation a new namesake may be a part of it. */
const ROTATION_MS = 30_000;

export class Namesakes {
  private readonly rotatedAt = new Map<string, number>();
  private readonly firstSeen = new Map<string, number>();

  /** A new namesake is judged after `settle` milliseconds, since it may be a copy that is about to be claimed. */
  constructor(
    private readonly knownFiles: KnownFiles,
    private readonly settle: number,
    private readonly report: Report,
  ) {}

  /** Call when a generation has left the path of its log. */
  rotated(home: string): void {
    this.rotatedAt.set(home, Date.now());
  }

  /** Whether a generation that we know was given a name like this one, which shows how its log is rotated. */
  isVouchedFor({ path, home }: SeenFile): boolean {
    const shape = shapeOfName(path);
    for (const generation of this.knownFiles.generations)
      if (generation.home === home && generation.path !== home && shapeOfName(generation.path) === shape) return true;
    return false;
  }

  /** Reports the new ones among the namesakes that nothing has claimed. True if one needs another look shortly. */
  review(namesakes: readonly SeenFile[], folderScan: FolderScan): boolean {
    const { homes, lookedAt } = this.knownFiles;
    const now = Date.now();
    const verdicts = new Map<string, Record<string, 'noted' | 'not sent'>>();
    let undecided = false;
    for (const [home, at] of this.rotatedAt) if (now - at > ROTATION_MS) this.rotatedAt.delete(home);
    for (const { path, home, file, key } of namesakes) {
      const inode = inodeOf(key);
      const advice = `If it is a part of ${file}, name it as a file to read; if not, give it to --exclude`;
      let verdict = lookedAt === undefined ? 'noted' : homes.get(home)?.namesakes?.[inode];
      if (!verdict && !this.rotatedAt.has(home) && this.isYoung(inode, now)) {
        undecided = true;
        continue;
      }
      if (!verdict) {
        verdict = this.rotatedAt.has(home) ? 'not sent' : 'noted';
        if (verdict === 'noted') this.report.warn(`${path} is new and is not sent. ${advice}.`);
        this.knownFiles.changed = true;
      }
      if (verdict === 'not sent') folderScan.unsent.set(path, `it appeared as the log was rotated. ${advice}`);
      verdicts.set(home, Object.assign(verdicts.get(home) ?? {}, { [inode]: verdict }));
    }
    if (!undecided) this.firstSeen.clear();
    for (const [path, home] of homes) home.namesakes = verdicts.get(path);
    return undecided;
  }

  private isYoung(inode: string, now: number): boolean {
    if (!this.firstSeen.has(inode)) this.firstSeen.set(inode, now);
    return now - this.firstSeen.get(inode)! < this.settle;
  }
}
