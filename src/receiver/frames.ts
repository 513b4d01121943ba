// The frames of docs/format.md, and those that docs/format/damage.md calls unreadable or moved.
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { decrypt, pinOf } from './encryption.js';
import { LIMITS } from './limits.js';
import { TooNew, messageOf, must } from './refusal.js';

export const Kind = { data: 1, root: 2, page: 3, record: 4, journal: 6, job: 7 };
export const DIGEST_BYTES = 16;
const SYNC_MARK = Buffer.from('c01df7a3', 'hex');
const PREFIX_BYTES = 9;
const SECTOR_BYTES = 4096;
const SCAN_BYTES = 64 * 1024;

/** Where a frame was written. */
export interface Place {
  offset: number;
  length: number;
  /** In an encrypted archive, which frame belongs here. */
  pin?: Buffer;
}

export interface Content {
  /** Decrypted, where it needs that. */
  content: Buffer;
  /** Of an encrypted frame: those of the frames that it lists. */
  pins?: Buffer;
}

export interface OpenFrame {
  /** The content as it lies in the file. It is sound only if the frame `wasWrittenAt` some offset. */
  stored: Buffer;
  wasWrittenAt: (offset: number) => boolean;
  pin: Buffer;
  read: () => Content;
}

/** What looks like the start of a frame, at the position where it now lies. */
export interface Mark {
  position: number;
  kind: number;
  length: number;
  /** Kept once the frame has been read. */
  wasWrittenAt?: (offset: number) => boolean;
}

export function sha256(...parts: Buffer[]): Buffer {
  return createHash('sha256').update(Buffer.concat(parts)).digest();
}

/** Whether `bytes` end with the digest of `parts`. */
export function endsWithDigest(bytes: Buffer, ...parts: Buffer[]): boolean {
  return sha256(...parts)
    .subarray(0, DIGEST_BYTES)
    .equals(bytes.subarray(-DIGEST_BYTES));
}

/** Apart from its caller, so that the result does not keep a whole frame in memory. */
function offsetTest(hash: Buffer, digest: Buffer): (offset: number) => boolean {
  return (offset) => {
    const bytes = Buffer.alloc(8);
    bytes.writeBigUInt64LE(BigInt(offset));
    return endsWithDigest(digest, bytes, hash);
  };
}

/** `path` is bytes, read as Latin-1. */
export function openFile(path: string): number {
  const bytes = Buffer.from(path, 'latin1');
  // Opening a FIFO would wait for its writer.
  const stats = statSync(bytes);
  must(
    !stats.isFIFO() && !stats.isSocket(),
    'it is a pipe, and a reader must seek. Save it to a file first',
  );
  return openSync(bytes, 'r');
}

export class FrameFile {
  readonly size: number;
  private scanned?: Mark[];
  /** A failing drive can take seconds to refuse a sector, so none is asked for twice. */
  private readonly badSectors = new Set<number>();
  /** That of the last moved frame, which its neighbours are likely to share. */
  private shift = 0;

  constructor(
    private readonly descriptor: number,
    readonly onDamage: (what: string) => void,
    /** With it, every frame but a commit's record must be encrypted. */
    readonly key?: Buffer,
  ) {
    this.size = fstatSync(descriptor).size;
  }

  close(): void {
    closeSync(this.descriptor);
  }

  /** Reports a failure as damage and goes on, unless the archive is only too new. */
  tolerate<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (error instanceof TooNew) throw error;
      this.onDamage(messageOf(error));
      return undefined;
    }
  }

  /** Gives zeros for sectors that the drive refuses. */
  read(position: number, length: number): Buffer {
    must(position + length <= this.size, 'the archive is cut short');
    const bytes = Buffer.alloc(length);
    if (this.badSectors.size === 0 && this.fill(bytes, position)) return bytes;
    const first = position - (position % SECTOR_BYTES);
    for (let sector = first; sector < position + length; sector += SECTOR_BYTES) {
      const from = Math.max(sector, position);
      const part = bytes.subarray(from - position, sector + SECTOR_BYTES - position);
      if (this.badSectors.has(sector) || this.fill(part, from)) continue;
      this.badSectors.add(sector);
      this.onDamage(`the sector at byte ${sector} cannot be read`);
    }
    return bytes;
  }

  private fill(bytes: Buffer, position: number): boolean {
    try {
      for (let done = 0; done < bytes.length;) {
        const count = readSync(this.descriptor, bytes, done, bytes.length - done, position + done);
        if (count === 0) return false;
        done += count;
      }
      return true;
    } catch {
      return false;
    }
  }

  markAt(position: number): Mark | undefined {
    if (position < 0 || position + PREFIX_BYTES > this.size) return undefined;
    const prefix = this.read(position, PREFIX_BYTES);
    const kind = prefix.readUInt8(SYNC_MARK.length);
    const length = prefix.readUInt32LE(SYNC_MARK.length + 1);
    const possible = length >= PREFIX_BYTES + DIGEST_BYTES && length <= LIMITS.frameBytes;
    return possible && prefix.indexOf(SYNC_MARK) === 0 ? { position, kind, length } : undefined;
  }

  open(mark: Mark): OpenFrame {
    const frame = this.read(mark.position, mark.length);
    const digest = Buffer.from(frame.subarray(-DIGEST_BYTES));
    const hash = sha256(frame.subarray(0, -DIGEST_BYTES));
    mark.wasWrittenAt = offsetTest(hash, digest);
    const stored = frame.subarray(PREFIX_BYTES, -DIGEST_BYTES);
    const key = mark.kind === Kind.record ? undefined : this.key;
    return {
      stored,
      wasWrittenAt: mark.wasWrittenAt,
      pin: pinOf(hash, stored),
      read: () =>
        key ? decrypt(frame.subarray(0, PREFIX_BYTES), stored, key) : { content: stored },
    };
  }

  /** A frame's content, wherever it now lies, once its digest has matched. */
  find({ offset, length, pin }: Place, kind: number): Content | undefined {
    for (const mark of this.candidates(offset)) {
      if (mark?.kind !== kind || mark.length !== length) continue;
      if (mark.position + length > this.size || mark.wasWrittenAt?.(offset) === false) continue;
      const frame = this.open(mark);
      if (!frame.wasWrittenAt(offset) || pin?.equals(frame.pin) === false) continue;
      if (mark.position !== offset) {
        this.shift = mark.position - offset;
        this.onDamage(`some frames have moved by ${this.shift} bytes`);
      }
      return frame.read();
    }
    return undefined;
  }

  /** The same, for a frame that must be there. */
  content(place: Place, kind: number): Buffer {
    return this.whole(place, kind).content;
  }

  whole(place: Place, kind: number): Content {
    const content = this.find(place, kind);
    must(content ?? place.offset + place.length <= this.size, 'the archive is cut short');
    must(content, `the frame at byte ${place.offset} is damaged`);
    return content;
  }

  private *candidates(offset: number): Generator<Mark | undefined> {
    yield this.markAt(offset);
    if (this.shift !== 0) yield this.markAt(offset + this.shift);
    yield* this.marks();
  }

  /** All marks in file order, but for those inside a frame that ends where another starts. */
  marks(): Mark[] {
    if (this.scanned) return this.scanned;
    const marks: Mark[] = [];
    for (let position = 0; position < this.size;) {
      const mark = this.markAt(position);
      if (mark) marks.push(mark);
      const next = mark && this.markAt(position + mark.length);
      position = next?.position ?? this.findSyncMark(position + 1);
    }
    return (this.scanned = marks);
  }

  private findSyncMark(from: number): number {
    for (let start = from; start < this.size; start += SCAN_BYTES) {
      const length = Math.min(this.size - start, SCAN_BYTES + SYNC_MARK.length - 1);
      const found = this.read(start, length).indexOf(SYNC_MARK);
      if (found >= 0) return start + found;
    }
    return this.size;
  }
}

/** Gives frames their places, one after another from `end` on. */
export class Layout {
  readonly places: Place[] = [];

  constructor(public end: number) {}

  lay(length: number): Place {
    const place: Place = { offset: this.end, length };
    this.places.push(place);
    this.end += length;
    return place;
  }
}
