import { closeSync, fstatSync, fsyncSync, type BigIntStats } from 'node:fs';
import { addon } from '../base/addon.js';
import { nativePath } from '../base/path-text.js';
import { openForReading, readInto } from './disk.js';
import { refusePipe } from './pipes.js';

/** Plain data from which another thread of the process gets the same store, while it is open. */
export interface StoreHandle {
  descriptor: number;
  path: string;
}

/** Bytes at offsets. All that reads an archive goes through this. */
export interface Store {
  readonly size: number;
  /** Fills `target`, or as much of it as there is. It throws where the drive fails. */
  readInto(target: Uint8Array, offset: number): number;
  /** Makes the next reads come from the drive, where the system allows that. */
  evictFromCache(): void;
  /** Of the file that holds the bytes. */
  stats(): BigIntStats;
  forWorker(): StoreHandle;
  close(): void;
}

export class FileStore implements Store {
  constructor(
    readonly descriptor: number,
    private readonly path: string,
  ) {}

  get size(): number {
    return fstatSync(this.descriptor).size;
  }

  readInto(target: Uint8Array, offset: number): number {
    return readInto(this.descriptor, target, offset);
  }

  evictFromCache(): void {
    try {
      // Pages that have not been written out would stay.
      fsyncSync(this.descriptor);
    } catch {
      // A read-only file system has no such pages, and may refuse the call.
    }
    addon<{ evictFromCache(path: Uint8Array): boolean }>().evictFromCache(nativePath(this.path));
  }

  stats(): BigIntStats {
    return fstatSync(this.descriptor, { bigint: true });
  }

  forWorker(): StoreHandle {
    return { descriptor: this.descriptor, path: this.path };
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

export function openStore(path: string): Store {
  refusePipe(path);
  return new FileStore(openForReading(path), path);
}

/** The thread that opened it is the one to close it. */
export function storeOf({ descriptor, path }: StoreHandle): Store {
  return new FileStore(descriptor, path);
}
