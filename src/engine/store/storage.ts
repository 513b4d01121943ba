import * as fs from 'node:fs';
import { promisify } from 'node:util';
import { onDisk } from '../base/path-text.js';
import { writeAt } from './disk.js';
import { flushFolder } from './flush.js';
import { onceFree, removeFreeingName, renameOver } from './held-files.js';
import { FileStore } from './store.js';
import { WriteQueue } from './write-queue.js';

export { confirmed } from './flush.js';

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
/** A scanner may take this long over a large archive. */
const RENAME_PATIENCE_MS = 20_000;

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
  open: (path) => onceFree(() => diskFile(path, 'r+')),
  link: (from, to) => onceFree(() => fs.linkSync(onDisk(from), onDisk(to))),
  rename: (from, to) => renameOver(from, to, RENAME_PATIENCE_MS),
  remove: removeFreeingName,
  syncFolder: flushFolder,
};
