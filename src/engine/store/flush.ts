// Makes sure that what was restored has reached the drive, since its archive may be deleted next.
import * as fs from 'node:fs';
import { getSystemErrorName, promisify } from 'node:util';
import pMap from 'p-map';
import { addon } from '../base/addon.js';
import { attempt, codeOf } from '../base/errors.js';
import { onDisk } from '../base/path-text.js';
import { onceFree, whileWritable } from './held-files.js';

/** Up to here, each path is flushed. Flushing a whole drive also waits for others' files. */
const FEW_PATHS = 64;
/** As many as Node has threads for. A drive commits such flushes together. */
const AT_ONCE = 4;
/** A flush of the whole file system does not reach the program behind it. */
const FUSE = 0x65735546;
const REFUSALS = ['EINVAL', 'ENOTSUP', 'ENOSYS'];
/** Windows has further ways to say that a drive does not flush folders. */
const WINDOWS_FOLDER_REFUSALS = ['EISDIR', 'EPERM', 'EACCES', 'EBADF'];

type Flush = (descriptor: number) => Promise<void>;

const fsync: Flush = promisify(fs.fsync);

/** On Linux, all of the file system. On macOS, one file, as far as the drive's own cache. */
const writeOut: Flush = async (descriptor) => {
  const errno = -(await addon<{ writeOut(file: number): Promise<number> }>().writeOut(descriptor));
  if (errno) throw Object.assign(new Error(), { errno, code: getSystemErrorName(errno) });
};

/** Whether `sync` was carried out. A file system that has no such call is no reason to fail. */
export async function confirmed(sync: Promise<void>): Promise<boolean> {
  try {
    await sync;
    return true;
  } catch (error) {
    if (REFUSALS.includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

/** Windows flushes only what is open for writing. */
function openToFlush(location: string, isFolder: boolean): number {
  const open = (flags: number) => (): number => fs.openSync(onDisk(location), flags);
  if (process.platform !== 'win32') return open(fs.constants.O_RDONLY | fs.constants.O_NONBLOCK)();
  const openToWrite = open(fs.constants.O_RDWR);
  return isFolder ? openToWrite() : onceFree(() => whileWritable(location, openToWrite));
}

/** Stores a folder's names. It throws ENOTSUP where the drive has no way to. */
export async function flushFolder(location: string): Promise<void> {
  try {
    const descriptor = openToFlush(location, true);
    await fsync(descriptor).finally(() => fs.closeSync(descriptor));
  } catch (error) {
    if (process.platform !== 'win32' || !WINDOWS_FOLDER_REFUSALS.includes(codeOf(error) ?? ''))
      throw error;
    throw Object.assign(error as Error, { code: 'ENOTSUP' });
  }
}

/** False if the path cannot be opened, or the drive has no such call. A failed write is thrown. */
async function flushed(location: string, flush: Flush, isFolder: boolean): Promise<boolean> {
  let descriptor: number;
  try {
    descriptor = openToFlush(location, isFolder);
  } catch {
    return false;
  }
  try {
    return await confirmed(flush(descriptor));
  } catch (error) {
    return attempt(`store ${location} on the drive`, () => {
      throw error;
    });
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The first folder on each drive. Another may be mounted within the target. */
function oneForEachDrive(folders: string[]): string[] {
  const first = new Map<number, string>();
  for (const folder of folders) {
    try {
      const { dev } = fs.statSync(onDisk(folder));
      if (!first.has(dev)) first.set(dev, folder);
    } catch {
      // It lies in a folder that was restored without the right to enter it.
    }
  }
  return [...first.values()];
}

/** Whether the drive has confirmed all of these files, and the names in these folders. `pause` may throw, to end it. */
export async function flushRestored(
  files: string[],
  folders: string[],
  pause: () => Promise<void>,
): Promise<boolean> {
  const all = async (
    paths: string[],
    flush: (path: string) => Promise<boolean>,
  ): Promise<boolean> =>
    !(
      await pMap(paths, (path) => pause().then(() => flush(path)), { concurrency: AT_ONCE })
    ).includes(false);
  const each = async (flush: Flush): Promise<boolean> =>
    [
      await all(files, (file) => flushed(file, flush, false)),
      await all(folders, (folder) => flushed(folder, flush, true)),
    ].every(Boolean);

  if (process.platform === 'win32') {
    const hasFiles = await all(files, (file) => flushed(file, fsync, false));
    // A share flushes no folder, and its server stores names by itself.
    await all(folders, (folder) => confirmed(flushFolder(folder)));
    return hasFiles;
  }
  const drives = oneForEachDrive(folders);
  const eachDrive = (flush: Flush): Promise<boolean> =>
    all(drives, (folder) => flushed(folder, flush, true));
  // On macOS, Node's fsync also empties the drive's cache, which is slow and is needed only once.
  if (process.platform !== 'linux')
    return [await each(writeOut), await eachDrive(fsync)].every(Boolean);
  if (drives.some((folder) => fs.statfsSync(onDisk(folder)).type === FUSE)) return each(fsync);
  return (files.length + folders.length <= FEW_PATHS && (await each(fsync))) || eachDrive(writeOut);
}
