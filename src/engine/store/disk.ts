import {
  closeSync,
  constants,
  existsSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
  writeSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { onDisk, pathText } from '../base/path-text.js';
import type { Probe } from '../layout/byte-source.js';

/** Most headers fit, so most files are opened once. */
const HEAD_BYTES = 16 * 1024;
const NOT_ASCII = /[\x80-\xff]/;

export type FolderListings = LRUCache<string, string[]>;

export function folderListings(): FolderListings {
  return new LRUCache({ max: 64 });
}

/** Without O_NONBLOCK, a FIFO put in a file's place would hang the job. */
export function openForReading(path: string): number {
  return openSync(onDisk(path), constants.O_RDONLY | constants.O_NONBLOCK);
}

/** Fills `target`, or as much of it as the file has. */
export function readInto(descriptor: number, target: Uint8Array, offset: number): number {
  let done = 0;
  while (done < target.length) {
    const read = readSync(descriptor, target, done, target.length - done, offset + done);
    if (read === 0) break;
    done += read;
  }
  return done;
}

export function readAt(descriptor: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(length);
  return bytes.subarray(0, readInto(descriptor, bytes, offset));
}

export function exists(path: string): boolean {
  return existsSync(onDisk(path));
}

/** The path without links. Only the disk can say where `link/..` leads. */
export function realPath(path: string): string {
  try {
    return pathText(realpathSync.native(onDisk(path), 'buffer'));
  } catch (error) {
    // Windows cannot name the volume of some virtual drives, such as RAM disks.
    if (process.platform !== 'win32') throw error;
    return realpathSync(path);
  }
}

export function namesInFolder(folder: string): string[] {
  // One character for each byte: that sorts as bytes do, and takes a fraction of a buffer's memory.
  return readdirSync(onDisk(folder), 'latin1')
    .sort()
    .map((name) => (NOT_ASCII.test(name) ? pathText(Buffer.from(name, 'latin1')) : name));
}

/** A file on disk. It holds nothing open. Probes that share `listings` list each folder once. */
export function diskProbe(
  path: string,
  size = statSync(onDisk(path)).size,
  listings = folderListings(),
): Probe {
  const folder = dirname(path);
  let head: Uint8Array | undefined;
  const readRange = (offset: number, end: number): Uint8Array => {
    const descriptor = openForReading(path);
    try {
      return readAt(descriptor, offset, Math.max(0, Math.min(end, size) - offset));
    } finally {
      closeSync(descriptor);
    }
  };
  const nearby = (name: string): Probe | undefined => {
    const stats = statSync(onDisk(join(folder, name)), { throwIfNoEntry: false });
    return stats?.isFile() ? diskProbe(join(folder, name), stats.size, listings) : undefined;
  };
  return {
    name: basename(path),
    folder,
    size,
    read(offset, length) {
      const end = Math.min(offset + length, size);
      if (end > HEAD_BYTES) return readRange(offset, end);
      return (head ??= readRange(0, HEAD_BYTES)).subarray(offset, end);
    },
    siblings() {
      const names = listings.get(folder) ?? namesInFolder(folder);
      listings.set(folder, names);
      return names;
    },
    sibling: (name) => (basename(name) !== name || name.includes('\0') ? undefined : nearby(name)),
    nearby,
  };
}

export function writeAt(descriptor: number, bytes: Uint8Array, offset: number): void {
  for (let done = 0; done < bytes.length;) {
    done += writeSync(descriptor, bytes, done, bytes.length - done, offset + done);
  }
}
