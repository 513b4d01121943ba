import { statSync } from 'node:fs';
import { addon } from '../base/addon.js';
import { ColdframeError } from '../base/errors.js';
import { nativePath, onDisk } from '../base/path-text.js';
import { refusePipe } from './pipes.js';

interface LockFunctions {
  lockFile(path: Uint8Array): number;
  unlockFile(handle: number): void;
}

const HELD_BY_ANOTHER = -1;

/** The locks of one job. The system drops them if the process dies. */
export class WriterLocks {
  /** False once a file could not be locked, as on some network drives. */
  reliable = true;
  private readonly handles: number[] = [];

  /** Refuses if another job is writing `path`. A path that does not exist needs no lock. */
  take(path: string): void {
    refusePipe(path);
    const inode = (): bigint | undefined =>
      statSync(onDisk(path), { bigint: true, throwIfNoEntry: false })?.ino;
    const before = inode();
    if (before === undefined) return;
    const handle = addon<LockFunctions>().lockFile(nativePath(path));
    if (handle >= 0) this.handles.push(handle);
    // A file swapped in meanwhile belongs to the job that swapped it.
    if (handle === HELD_BY_ANOTHER || inode() !== before) {
      throw new ColdframeError('failed', `Another job is writing ${path}. Wait for it to end.`);
    }
    if (handle < 0) this.reliable = false;
  }

  release(): void {
    for (const handle of this.handles.splice(0)) addon<LockFunctions>().unlockFile(handle);
  }
}
