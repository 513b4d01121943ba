import { asBuffer } from '../base/bytes.js';
import { damage, orDamage } from '../base/errors.js';
import { countLeading, joined, type Range } from '../base/ranges.js';
import { counted } from '../base/wording.js';
import { decryptFrame } from '../frames/cipher.js';
import { PREFIX_BYTES, isSealed, readPrefix, unsealed, type FrameKind } from '../frames/frame.js';
import { hasPinnedTag, pinOf } from '../frames/pin.js';
import type { Damage } from '../reports.js';
import type { Store } from '../store/store.js';
import { DriveFile, SECTOR_BYTES } from './drive-file.js';
import type { Encryption } from './keys/encryption.js';
import { findFrames, type FoundFrames, type Shift } from './salvage/find-frames.js';
import { isFollowed } from './salvage/walk-frames.js';

const UNMOVED: Shift = { from: 0, by: 0 };

/**
 * An archive's bytes, at the offsets that they were written at. In a copy that has lost or gained
 * bytes they lie elsewhere, and the first frame that is missed starts a search for all of them.
 */
export class ArchiveFile {
  readonly drive: DriveFile;
  /** Whether `place` has found bytes that the search for frames did not. */
  hasMovedCells = false;
  private shifts: Shift[] = [];
  private found?: FoundFrames;

  /** A file that is being written is read `exactly` as it is, with no search. */
  constructor(
    readonly store: Store,
    private readonly exactly = false,
    /** Without it, an encrypted archive shows only where its frames lie. */
    public encryption?: Encryption,
  ) {
    this.drive = new DriveFile(store);
  }

  get key(): Uint8Array | undefined {
    return this.encryption?.key;
  }

  get size(): number {
    return this.drive.size - this.shiftAt(Infinity);
  }

  /** What the drive and the search have shown so far, of the bytes before `end`. */
  damageBefore(end: number): Damage[] {
    const sectors = Array.from(this.drive.badSectors, (at): Range => [at, at + SECTOR_BYTES]);
    const unreadable = joined(sectors).map(([offset, to]) => ({
      offset,
      length: to - offset,
      what: `the drive cannot read ${counted(to - offset, 'byte')} at byte ${offset}`,
    }));
    const shifts = this.found?.shifts ?? [];
    const moved = shifts.map(({ from, by }, index) => {
      const change = by - (shifts[index - 1]?.by ?? 0);
      const what = `it has ${change < 0 ? 'lost' : 'gained'} ${counted(Math.abs(change), 'byte')} before byte ${from}`;
      return { offset: from, length: 0, what };
    });
    return [...unreadable, ...moved].filter(({ offset }) => offset < end);
  }

  /** Searches the whole file for frames, once, and from then on reads them where they lie. */
  search(): FoundFrames {
    if (!this.found) {
      this.found = findFrames(this.drive, this.exactly);
      this.shifts = [...this.found.shifts];
    }
    return this.found;
  }

  /** How far the byte that was written at `offset` has moved. */
  shiftAt(offset: number): number {
    return (this.shifts[this.shiftsUpTo(offset) - 1] ?? UNMOVED).by;
  }

  /** Notes where some bytes have been found. */
  place([from, to]: Range, by: number): void {
    this.hasMovedCells = true;
    const after = { from: to, by: this.shiftAt(to) };
    const first = this.shiftsUpTo(from - 1);
    const starts = this.shiftAt(from - 1) === by ? [] : [{ from, by }];
    this.shifts.splice(first, this.shiftsUpTo(to) - first, ...starts, after);
  }

  /** Fills all of `target`, with zeros for what is lost, and returns how much of it is in the file. */
  fill(target: Uint8Array, offset: number): number {
    let length = 0;
    for (let at = 0, next = this.shiftsUpTo(offset); at < target.length; next++) {
      const part = target.subarray(at, (this.shifts[next]?.from ?? Infinity) - offset);
      const start = offset + at + (this.shifts[next - 1] ?? UNMOVED).by;
      const before = Math.min(part.length, Math.max(0, -start));
      const read = this.drive.fill(part.fill(0, 0, before).subarray(before), start + before);
      if (before + read > 0) length = at + before + read;
      at += part.length;
    }
    return length;
  }

  /** The bytes are read into `buffer` if they fit. */
  read(offset: number, length: number, buffer?: Buffer): Buffer {
    const bytes =
      buffer && buffer.length >= length
        ? buffer.subarray(0, length)
        : Buffer.allocUnsafeSlow(length);
    return bytes.subarray(0, this.fill(bytes, offset));
  }

  /** The whole frame at `offset`, once its digest has matched, and any pin. */
  frame(offset: number, kind: FrameKind, pin?: Uint8Array, buffer?: Buffer): Buffer {
    const start = this.read(offset, PREFIX_BYTES);
    const prefix = readPrefix(start);
    const frame = prefix?.kind === kind ? this.read(offset, prefix.length, buffer) : undefined;
    const hashed = frame && frame.length === prefix?.length && unsealed(frame);
    if (hashed && isSealed(hashed, offset)) {
      if (!pin || asBuffer(pin).equals(pinOf(hashed))) return frame;
      throw damage(`the frame at byte ${offset} is not the one that was written there`);
    }

    const isInPlace = frame && isFollowed(this.drive, offset + frame.length);
    if (!isInPlace && !this.found && !this.exactly && this.search().shifts.length > 0) {
      return this.frame(offset, kind, pin, buffer);
    }
    throw damage(`the frame at byte ${offset} is ${start.length === 0 ? 'cut off' : 'damaged'}`);
  }

  plainFrame(offset: number, kind: FrameKind, pin?: Uint8Array, buffer?: Buffer): Buffer {
    const { key } = this;
    if (key && pin) {
      // Decrypting checks the bytes as well as the digest does. The long way explains a failure.
      const stored = this.read(
        offset,
        readPrefix(this.read(offset, PREFIX_BYTES))?.length ?? 0,
        buffer,
      );
      const plain = hasPinnedTag(stored, pin) && orDamage(() => decryptFrame(stored, key, stored));
      if (plain instanceof Uint8Array) return plain;
    }
    const frame = this.frame(offset, kind, pin, buffer);
    return key ? decryptFrame(frame, key, frame) : frame;
  }

  wholeFrame(offset: number, kind: FrameKind): Buffer | undefined {
    const frame = orDamage(() => this.frame(offset, kind));
    return frame instanceof Uint8Array ? frame : undefined;
  }

  private shiftsUpTo(offset: number): number {
    return countLeading(this.shifts, ({ from }) => from <= offset);
  }
}
