import { startsWith, Unreadable } from '../reading.js';

/** A structure makes no sense. Nothing else is caught here, so a failed read always gets through. */
export class Broken extends Unreadable {
  constructor() {
    super('Its HDF5 structure is cut short or malformed.');
  }
}

export function check(condition: boolean): asserts condition {
  if (!condition) throw new Broken();
}

export function present<T>(value: T | undefined): T {
  check(value !== undefined);
  return value;
}

/** The address of what was never written, and the limit of an axis that has none. */
export const UNSET = Infinity;

/** How a file writes its addresses and lengths. */
export interface Addressing {
  /** Where address 0 lies in the file. */
  base: number;
  addressBytes: number;
  lengthBytes: number;
}

/** The size of a field that is just wide enough for `most`. */
export function bytesToHold(most: number): number {
  return Math.floor(Math.log2(Math.max(most, 1)) / 8) + 1;
}

export function paddedTo8(length: number): number {
  return Math.ceil(length / 8) * 8;
}

/** Reads the little-endian fields of one structure, and never past its end. */
export class Cursor {
  at = 0;

  constructor(
    readonly bytes: Buffer,
    readonly addressing: Addressing,
  ) {}

  get left(): number {
    return this.bytes.length - this.at;
  }

  skip(length: number): this {
    check(length >= 0 && length <= this.left);
    this.at += length;
    return this;
  }

  /** Passes the four letters that open a structure. */
  signature(letters: string): this {
    check(startsWith(this.bytes, letters, this.at));
    return this.skip(letters.length);
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.at, this.skip(length).at);
  }

  /** Inexact past 2^53, where it is too large for any use. */
  uint(length: number): number {
    const start = this.at;
    let value = 0;
    for (let at = this.skip(length).at - 1; at >= start; at--) {
      value = value * 256 + (this.bytes[at] ?? 0);
    }
    return value;
  }

  uints(count: number, length: number): number[] {
    const values: number[] = [];
    while (values.length < count) values.push(this.uint(length));
    return values;
  }

  length(): number {
    return this.uint(this.addressing.lengthBytes);
  }

  limit(): number {
    return this.#unlessAllOnes(this.addressing.lengthBytes);
  }

  /** An offset from the start of the file. */
  address(): number {
    return this.addressing.base + this.#unlessAllOnes(this.addressing.addressBytes);
  }

  #unlessAllOnes(length: number): number {
    const value = this.uint(length);
    return value >= 256 ** length - 1 ? UNSET : value;
  }
}

/** UTF-8 text, which ends at a zero byte if there is one. */
export function textOf(bytes: Buffer): string {
  const end = bytes.indexOf(0);
  return bytes.toString('utf8', 0, end < 0 ? bytes.length : end);
}
