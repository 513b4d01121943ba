import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { onDisk } from '../base/path-text.js';
import { removeIfThere } from './held-files.js';
import { WriterLocks } from './lock.js';

const MAX_TRIES = 3;
const TEMPORARY_NAME = /^(\.coldframe-[0-9a-f]{12})(?:-\d+)?\.(?:partial|lock)$/;

/** Runs `action` under the lock, unless a job holds it or the drive cannot tell. */
function ifUnlocked(lockFile: string, action: () => void): void {
  const locks = new WriterLocks();
  try {
    locks.take(lockFile);
    if (locks.reliable) action();
  } finally {
    locks.release();
  }
}

/** A job's lock file lies in its target, which is the folder of a draft or one above that. */
function lockFileFor(folder: string, stem: string): string {
  const lockFile = join(folder, `${stem}.lock`);
  const isLast = dirname(folder) === folder || fs.existsSync(onDisk(lockFile));
  return isLast ? lockFile : lockFileFor(dirname(folder), stem);
}

/** Deletes the temporary files that killed jobs left in a folder, given by its real path. */
export function clearStaleDrafts(folder: string, isData: (name: string) => boolean): void {
  const orLeave = (action: () => void): void => {
    try {
      action();
    } catch {
      // It is a running job's, or this user may not touch it.
    }
  };
  orLeave(() => {
    for (const name of fs.readdirSync(onDisk(folder))) {
      const stem = TEMPORARY_NAME.exec(name)?.[1];
      if (stem === undefined || isData(name)) continue;
      const remove = (): void => fs.unlinkSync(onDisk(join(folder, name)));
      orLeave(() => ifUnlocked(lockFileFor(folder, stem), remove));
    }
  });
}

/** The temporary names of one job's files. A lock, which ends with the process, marks them as in use. */
export class DraftName {
  private readonly locks = new WriterLocks();
  private stem = '';

  constructor(private readonly root: string) {
    for (let tries = 1; !this.lockNewName(); tries++) {
      this.release();
      if (tries === MAX_TRIES) throw new Error('a temporary file could not be locked');
    }
  }

  /** Files that are written at the same time need different numbers. */
  name(number = 0): string {
    return `${this.stem}-${number}.partial`;
  }

  release(): void {
    this.locks.release();
    removeIfThere(this.lockFile);
  }

  private get lockFile(): string {
    return join(this.root, `${this.stem}.lock`);
  }

  /** False if another job took the file for a stale one before it was locked. */
  private lockNewName(): boolean {
    this.stem = `.coldframe-${randomBytes(6).toString('hex')}`;
    fs.writeFileSync(onDisk(this.lockFile), '', { flag: 'wx' });
    try {
      this.locks.take(this.lockFile);
    } catch {
      return false;
    }
    return fs.existsSync(onDisk(this.lockFile));
  }
}
