import type { ByteSource } from '../../layout/byte-source.js';
import { readBuffer } from '../reading.js';
import type { Spend } from './budget.js';
import { Broken, check, Cursor } from './cursor.js';
import type { Superblock } from './superblock.js';

export const MAX_STRUCTURE_BYTES = 64 * 1024 * 1024;
export const CHECKSUM_BYTES = 4;

/** What a read and a failure cost the budget, since both take time however little they touch. */
const LEAST_READ_COST = 32;
const FAILURE_COST = 256;

/** Reads a file's structures, within a budget. */
export class Reader {
  /** Whether some part was done without. */
  hasLost = false;
  #held: { address: number; bytes: Buffer } | undefined;

  constructor(
    readonly source: ByteSource,
    readonly superblock: Superblock,
    readonly spend: Spend,
  ) {}

  over(bytes: Buffer): Cursor {
    return new Cursor(bytes, this.superblock);
  }

  read(address: number, length: number): Cursor {
    check(length >= 0 && length <= MAX_STRUCTURE_BYTES && address + length <= this.source.size);
    this.spend(Math.max(length, LEAST_READ_COST));
    const held = this.#held;
    const at = held ? address - held.address : -1;
    if (held && at >= 0 && at + length <= held.bytes.length) {
      return this.over(held.bytes.subarray(at, at + length));
    }
    return this.over(readBuffer(this.source, address, length));
  }

  /** For a structure that says how long it is, and may be the last in the file. */
  readUpTo(address: number, length: number): Cursor {
    return this.read(address, Math.min(length, this.source.size - address));
  }

  /** Reads a range at once, and serves the structures within it until another is held. */
  hold(address: number, length: number): void {
    this.#held = { address, bytes: readBuffer(this.source, address, length) };
  }

  /** Does without a part that is broken. Once the budget is spent, the failure goes on up. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      onlyBroken(error);
      this.hasLost = true;
      this.spend(FAILURE_COST);
      return undefined;
    }
  }
}

/** For a `catch` that ends quietly at a broken structure. Any other error goes on. */
export function onlyBroken(error: unknown): void {
  if (!(error instanceof Broken)) throw error;
}

/** The size of a structure's fixed fields and of so many addresses and lengths. */
export function sizeOf(reader: Reader, fixed: number, addresses: number, lengths = 0): number {
  const { addressBytes, lengthBytes } = reader.superblock;
  return fixed + addresses * addressBytes + lengths * lengthBytes;
}
