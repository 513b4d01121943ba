import * as fs from 'node:fs';
import { promisify } from 'node:util';
import { codeOf } from '../base/errors.js';
import { onDisk } from '../base/path-text.js';
import { writeAt } from './disk.js';
import { FileStore } from './store.js';
import { WriteQueue } from './write-queue.js';

/** A `queued` write is done in the background, in order. Its bytes must not change afterwards. */
export type WriteTiming = 'now' | 'queued';

export interface StorageFile {
  /** For reading it. What is still queued does not show there. */
  readonly store: FileStore;
  /** It may throw the failure of a queued write. The queue must be empty for a write `now`. */
  write(bytes: Uint8Array, offset: number, timing?: WriteTiming): void;
  /** Resolves once at most this much is queued, and throws if a queued write has failed. */
  drain(mostBytes?: number): Promise<void>;
  /** The queue must be empty for this, and for `close`. */
  truncate(length: number): void;
  sync(): Promise<void>;
  close(): void;
}

/** Every change that Coldframe makes to an archive goes through here, so tests can fail each one. */
export interface Storage {
  /** Fails if the file exists. */
  create(path: string, permissions: number): StorageFile;
  open(path: string): StorageFile;
  link(from: string, to: string): void;
  rename(from: string, to: string): void;
  remove(path: string): void;
  syncFolder(path: string): Promise<void>;
}

const fsync = promisify(fs.fsync);
const SYNC_REFUSALS = ['EINVAL', 'ENOTSUP', 'ENOSYS'];

/** Whether `sync` was carried out. A file system that has no such call is no reason to fail. */
export async function confirmed(sync: Promise<void>): Promise<boolean> {
  try {
    await sync;
    return true;
  } catch (error) {
    if (SYNC_REFUSALS.includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

function diskFile(path: string, flags: string, permissions?: number): StorageFile {
  const descriptor = fs.openSync(onDisk(path), flags, permissions);
  const queue = new WriteQueue(descriptor);
  return {
    store: new FileStore(descriptor, path),
    write: (bytes, offset, timing) =>
      timing === 'queued' ? queue.add(bytes, offset) : writeAt(descriptor, bytes, offset),
    drain: (mostBytes) => queue.drain(mostBytes),
    truncate: (length) => fs.ftruncateSync(descriptor, length),
    sync: () => queue.drain().then(() => fsync(descriptor)),
    close: () => fs.closeSync(descriptor),
  };
}

export const diskStorage: Storage = {
  create: (path, permissions) => diskFile(path, 'wx+', permissions),
  open: (path) => diskFile(path, 'r+'),
  link: (from, to) => fs.linkSync(onDisk(from), onDisk(to)),
  rename: (from, to) => fs.renameSync(onDisk(from), onDisk(to)),
  remove: (path) => fs.unlinkSync(onDisk(path)),
  async syncFolder(path) {
    // Windows cannot open a folder, and journals its renames.
    if (process.platform === 'win32') return;
    const folder = diskFile(path, 'r');
    await folder.sync().finally(() => folder.close());
  },
};
