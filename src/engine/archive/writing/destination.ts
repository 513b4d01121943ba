import type { Message } from '../../base/advice.js';
import { attempt } from '../../base/errors.js';
import type { Access } from '../../store/access.js';
import { WriterLocks } from '../../store/lock.js';
import type { StorageFile } from '../../store/storage.js';
import { ArchiveFile } from '../archive-file.js';
import { RecordedFile } from '../job-record.js';
import type { Encryption } from '../keys/encryption.js';
import type { Keyring } from '../keys/keyring.js';
import { leftoverAfter, type Leftover } from './leftover.js';

export const NO_PERMISSIONS =
  'This drive does not keep permissions, so the archive is more widely readable than its sources.';

/** The file that a job writes, locked against other writers until it is closed. */
export interface Destination {
  /** The archive's name once the job is done, and the name that it is written under. */
  readonly path: string;
  readonly workingPath: string;
  /** Whether it holds what an interrupted job saved. */
  readonly resumed: boolean;
  /** The keys that it is written with. */
  readonly encryption?: Encryption;
  /** What the file system could not promise. */
  readonly warnings: string[];
  /** Readies the file for writing, and leaves it no more widely readable than `access`. */
  open(access?: Access): RecordedFile;
  /** Ends the file at `length`, by default where it ended before, and gives it its name. */
  publish(length?: number): Promise<void>;
  /** Cleans up after a failure, and says what is left. */
  abandon(mayResume: boolean): Message;
  close(): void;
}

/** A job's claim to a file. */
export interface Claim {
  /** What the job is. This is kept in the file until the job is done. */
  job: string;
  /** What an encrypted file shows of that without a key. */
  outline: string;
  /** Opens the archive, or what an earlier job left. */
  keyring?: Keyring;
  /** The stamp of the one file that the job may replace. */
  replaces?: string;
  /** Whether to go on with what an earlier job left. It throws if that may not be discarded. */
  keeps(leftover: Leftover, path: string, warnings: string[]): boolean;
}

export function withLocks<T>(path: string, open: (locks: WriterLocks) => T): T {
  const locks = new WriterLocks();
  try {
    return attempt(`write ${path}`, () => open(locks));
  } catch (error) {
    locks.release();
    throw error;
  }
}

export function lockWarnings(locks: WriterLocks): string[] {
  return locks.reliable
    ? []
    : ['The file could not be locked, so a second writer would go unnoticed.'];
}

/** Closing twice does nothing. */
export function closer(file: StorageFile, locks: WriterLocks): () => void {
  let open = true;
  return () => {
    try {
      if (open) file.close();
    } finally {
      open = false;
      locks.release();
    }
  };
}

export function hasSavedWork(file: StorageFile, start: number): boolean {
  return leftoverAfter(new ArchiveFile(file.store, true), start).savedBytes > 0;
}
