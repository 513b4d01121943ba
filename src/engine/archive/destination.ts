import { lstatSync, statSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { ColdframeError, alreadyExists, attempt, causeOf, codeOf } from '../errors.js';
import { diskProbe, readAt } from '../layout/disk-probe.js';
import { onDisk } from '../path-text.js';
import { confirmed } from './commit-writer.js';
import { MAGIC, startsLikeArchive } from './header.js';
import { WriterLocks } from './lock.js';
import type { Storage, StorageFile } from './storage.js';

const LINK_REFUSALS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EINVAL', 'EMLINK', 'EACCES', 'EISDIR'];

/** The file that a job writes, locked against other writers until it is closed. */
export interface Destination {
  /** The archive's name once the job is done, and the name that it is written under. */
  readonly path: string;
  readonly workingPath: string;
  readonly file: StorageFile;
  /** What the file system could not promise. */
  readonly warnings: string[];
  /** Gives the finished file its name. */
  publish(): Promise<void>;
  /** Cleans up after a failure, and says what is left. */
  abandon(worthResuming: boolean): string;
  close(): void;
}

export interface NewFileOptions {
  /** Replace a file of that name. */
  force?: boolean;
  /** Keep what an interrupted job wrote. */
  resume?: boolean;
  /** The caller has locked the file that is to be replaced. */
  locked?: boolean;
}

function statsOf(path: string): Stats | undefined {
  return lstatSync(onDisk(path), { throwIfNoEntry: false });
}

function withLocks<T>(path: string, open: (locks: WriterLocks) => T): T {
  const locks = new WriterLocks();
  try {
    return attempt(`write ${path}`, () => open(locks));
  } catch (error) {
    locks.release();
    throw error;
  }
}

function lockWarnings(locks: WriterLocks): string[] {
  return locks.reliable
    ? []
    : ['The file could not be locked, so a second writer would go unnoticed.'];
}

/** Opens what an interrupted job left, if it is to be resumed, and otherwise clears it away. */
function takeOver(
  storage: Storage,
  partial: string,
  options: NewFileOptions,
): StorageFile | undefined {
  const stats = statsOf(partial);
  if (!stats) return undefined;
  const file = stats.isFile() ? storage.open(partial) : undefined;
  const ours = file !== undefined && startsLikeArchive(readAt(file.descriptor, 0, MAGIC.length));
  // With a second name it is a finished archive, whose job died while naming it.
  if (ours && options.resume && stats.nlink === 1) return file;
  file?.close();
  if (!ours) {
    const message = `${partial} is in the way, and is no unfinished archive. Move or delete it.`;
    throw new ColdframeError('failed', message);
  }
  storage.remove(partial);
  return undefined;
}

/** A link fails where the name is taken, so it replaces nothing that appeared during the job. */
function nameWithoutReplacing(storage: Storage, partial: string, path: string): string[] {
  try {
    storage.link(partial, path);
  } catch (error) {
    if (statsOf(path)) throw alreadyExists(path);
    if (!LINK_REFUSALS.includes(codeOf(error) ?? '')) throw error;
    storage.rename(partial, path);
    return ['This drive has no hard links, so it could not confirm that the name was still free.'];
  }
  try {
    storage.remove(partial);
    return [];
  } catch (error) {
    return [`${partial}, a second name of the archive, could not be removed: ${causeOf(error)}.`];
  }
}

/** In `--force -o *.edf`, the first recording would be the output. A damaged archive is known by its name. */
function requireArchiveAt(path: string): void {
  const stats = statSync(onDisk(path), { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isFile()) {
    throw new ColdframeError('failed', `${path} is not a file, so it cannot be the archive.`);
  }
  if (!/\.cfa$/i.test(path) && !startsLikeArchive(diskProbe(path).read(0, MAGIC.length))) {
    const message = `${path} already exists and is no archive, so it is not replaced. Choose another name.`;
    throw new ColdframeError('failed', message);
  }
}

/** A new archive is `NAME.partial` until it is complete. */
export function newDestination(
  storage: Storage,
  path: string,
  options: NewFileOptions,
): Destination {
  const workingPath = `${path}.partial`;
  return withLocks(path, (locks) => {
    const existing = statsOf(path);
    if (existing && !options.locked) requireArchiveAt(path);
    if (existing && !options.force) throw alreadyExists(path);
    if (!options.locked) locks.take(path);
    const leftover = statsOf(workingPath);
    if (leftover && leftover.ino !== existing?.ino) locks.take(workingPath);
    const resumed = takeOver(storage, workingPath, options);
    const file = resumed ?? storage.create(workingPath);
    if (!resumed) locks.take(workingPath);

    const warnings = lockWarnings(locks);
    let named = false;
    return {
      path,
      workingPath,
      file,
      warnings,
      async publish() {
        if (options.force) storage.rename(workingPath, path);
        else warnings.push(...nameWithoutReplacing(storage, workingPath, path));
        named = true;
        if (!(await confirmed(storage.syncFolder(dirname(path))))) {
          warnings.push("This drive could not confirm that the archive's name is stored.");
        }
      },
      abandon(worthResuming) {
        if (named) return `${path} is complete, but may not have reached the disk.`;
        if (worthResuming) return `${workingPath} holds the work so far; --resume continues it.`;
        try {
          storage.remove(workingPath);
          return '';
        } catch {
          return `${workingPath} is left over, and can be deleted.`;
        }
      },
      close() {
        file.close();
        locks.release();
      },
    };
  });
}

/** An archive that is appended to where it lies. */
export function existingDestination(storage: Storage, path: string): Destination {
  return withLocks(path, (locks) => {
    locks.take(path);
    const file = storage.open(path);
    return {
      path,
      workingPath: path,
      file,
      warnings: lockWarnings(locks),
      publish: () => Promise.resolve(),
      abandon: (worthResuming) =>
        `The archive's last commit is whole${worthResuming ? '; --resume continues the job' : ''}.`,
      close() {
        file.close();
        locks.release();
      },
    };
  });
}
