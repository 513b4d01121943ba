import type { Store } from '../store/store.js';

export const SECTOR_BYTES = 4096;

/** A file's bytes as the drive gives them. A sector that cannot be read gives zeros, and is noted. */
export class DriveFile {
  /** The offsets of the sectors that failed. */
  readonly badSectors = new Set<number>();

  constructor(private readonly store: Store) {}

  get size(): number {
    return this.store.size;
  }

  /** Fills all of `target`, with zeros past the file's end, and returns how much the file had. */
  fill(target: Uint8Array, offset: number): number {
    let length: number;
    try {
      length = this.store.readInto(target, offset);
    } catch {
      length = Math.max(0, Math.min(target.length, this.size - offset));
      this.fillBySector(target.subarray(0, length), offset);
    }
    target.fill(0, length);
    return length;
  }

  read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, this.fill(bytes, offset));
  }

  private fillBySector(target: Uint8Array, offset: number): void {
    for (let at = 0; at < target.length;) {
      const sector = offset + at - ((offset + at) % SECTOR_BYTES);
      const part = target.subarray(at, sector + SECTOR_BYTES - offset).fill(0);
      try {
        // A failing drive may take seconds over each try.
        if (!this.badSectors.has(sector)) this.store.readInto(part, offset + at);
      } catch {
        this.badSectors.add(sector);
        part.fill(0);
      }
      at += part.length;
    }
  }
}
