import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { ColdframeError, attempt, codeOf } from '../../base/errors.js';
import { isWithin, onDisk, type PathText } from '../../base/path-text.js';
import { realPath } from '../../store/disk.js';
import { FUSE_PROGRAM } from './fuse-program.js';

const DEVICE = '/dev/fuse';
const OWNER_ONLY = 0o700;
/** Where libfuse looks first. */
const SYSTEM_PROGRAMS = '/usr/bin';

function isAllowed(path: string, access: number): boolean {
  try {
    fs.accessSync(path, access);
    return true;
  } catch {
    return false;
  }
}

/** Why no archive can be mounted on this machine, or null if one can. */
export function whyNoMount(): string | null {
  const { R_OK, W_OK, X_OK } = fs.constants;
  if (process.platform !== 'linux') return 'mounting needs Linux';
  if (!fs.existsSync(FUSE_PROGRAM)) return 'Coldframe was built where libfuse 3 was not found';
  if (!fs.existsSync(DEVICE)) return `there is no ${DEVICE}`;
  if (!isAllowed(DEVICE, R_OK | W_OK)) return `this user may not use ${DEVICE}`;
  const folders = [SYSTEM_PROGRAMS, ...(process.env.PATH ?? '').split(delimiter)];
  const hasHelper = folders.some((folder) => isAllowed(join(folder, 'fusermount3'), X_OK));
  return hasHelper ? null : 'fusermount3 is not installed (its package is fuse3)';
}

function isDeadMount(folder: PathText): boolean {
  try {
    // The kernel would answer `stat` from its cache.
    fs.statfsSync(onDisk(folder));
    return false;
  } catch (error) {
    return codeOf(error) === 'ENOTCONN';
  }
}

/** An empty folder to mount on. One that had to be made is removed afterwards. */
export class MountPoint {
  readonly path: PathText;
  private readonly wasMade: boolean;

  constructor(folder: PathText, archive: string) {
    const refusal = (why: string): ColdframeError =>
      new ColdframeError('failed', `Cannot mount on ${folder}: ${why}.`);
    if (isDeadMount(folder)) throw refusal('a mount there has died. "fusermount3 -u" clears it');
    this.wasMade = !fs.existsSync(onDisk(folder));
    this.path = attempt(`mount on ${folder}`, () => {
      if (this.wasMade) fs.mkdirSync(onDisk(folder), OWNER_ONLY);
      const path = realPath(folder);
      if (isWithin(realPath(archive), path)) {
        throw refusal(
          fs.statSync(onDisk(path)).isFile() ? 'it is the archive' : 'it holds the archive',
        );
      }
      const listing = fs.opendirSync(onDisk(path));
      const isEmpty = listing.readSync() === null;
      listing.closeSync();
      if (!isEmpty) throw refusal('it is not empty');
      return path;
    });
  }

  release(): void {
    // fusermount3 may have looked before a killed program had let go of the mount.
    if (isDeadMount(this.path)) spawnSync('fusermount3', ['-u', '-z', '--', this.path]);
    try {
      if (this.wasMade) fs.rmdirSync(onDisk(this.path));
    } catch {
      // It has been removed, or put to another use.
    }
  }
}
