// On Windows, a file that another program holds open cannot be renamed, replaced or deleted. Virus
// scanners and indexers hold each new file for a moment.
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { addon } from '../base/addon.js';
import { codeOf } from '../base/errors.js';
import { nativePath, onDisk } from '../base/path-text.js';

const HELD = ['EPERM', 'EACCES', 'EBUSY'];
const PATIENCE_MS = 3000;
const LONGEST_PAUSE_MS = 250;
const WRITABLE = 0o200;

/** Repeats `action` for a while, if it fails as it does on a held file. */
export function onceFree<T>(action: () => T, platform = process.platform, mostMs = PATIENCE_MS): T {
  for (let waited = 0; ;) {
    try {
      return action();
    } catch (error) {
      const isHeld = platform === 'win32' && HELD.includes(codeOf(error) ?? '');
      if (!isHeld || waited >= mostMs) throw error;
    }
    const pause = Math.min(waited + 1, LONGEST_PAUSE_MS);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    waited += pause;
  }
}

/** Windows refuses much on a read-only file. It gets that mark back, if it is still there. */
export function whileWritable<T>(location: string, action: () => T): T {
  const look = (): fs.BigIntStats | undefined =>
    fs.lstatSync(onDisk(location), { bigint: true, throwIfNoEntry: false });
  const stats = look();
  const mode = Number(stats?.mode);
  if (!stats?.isFile() || mode & WRITABLE) return action();
  fs.chmodSync(onDisk(location), mode | WRITABLE);
  try {
    return action();
  } finally {
    if (look()?.ino === stats.ino) fs.chmodSync(onDisk(location), mode);
  }
}

/** Renames a file, in place of any that has the name. */
export function renameOver(from: string, to: string, patienceMs?: number): void {
  const rename = (): void => fs.renameSync(onDisk(from), onDisk(to));
  if (process.platform !== 'win32') return rename();
  type Functions = { replaceOpenFile(from: Uint8Array, to: Uint8Array): boolean };
  const replace = (): void => {
    if (!addon<Functions>().replaceOpenFile(nativePath(from), nativePath(to)))
      whileWritable(to, rename);
  };
  onceFree(replace, process.platform, patienceMs);
}

/** On Windows, a deleted file keeps its name for as long as anyone has it open, as a lock does. */
export function removeFreeingName(location: string): void {
  if (process.platform !== 'win32') return fs.unlinkSync(onDisk(location));
  // The next restore into this folder clears such a name, should the job die here.
  const aside = join(dirname(location), `.coldframe-${randomBytes(6).toString('hex')}.partial`);
  onceFree(() => fs.renameSync(onDisk(location), onDisk(aside)));
  try {
    removeIfThere(aside);
  } catch (error) {
    fs.renameSync(onDisk(aside), onDisk(location));
    throw error;
  }
}

export function removeIfThere(location: string): void {
  try {
    onceFree(() => fs.unlinkSync(onDisk(location)));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}
