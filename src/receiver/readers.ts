// Numbers and bits: docs/format/lanes.md and the side streams of docs/format/planes.md.
import { must } from './refusal.js';

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** For values below 2^32. */
export function bitLength(value: number): number {
  return 32 - Math.clz32(value);
}

export function unzigzag(value: number): number {
  return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
}

export function unzigzagBig(value: bigint): bigint {
  return (value >> 1n) ^ -(value & 1n);
}

/** Reads bits from the lowest of each byte upwards, and whole bytes between bit fields. */
export class Reader {
  private position = 0;

  constructor(private readonly source: Buffer) {}

  get atEnd(): boolean {
    return this.position === 8 * this.source.length;
  }

  bits(count: number): number {
    must(this.position + count <= 8 * this.source.length, 'a field runs past its end');
    let value = 0;
    for (let worth = 1; count > 0; count--, worth *= 2, this.position++) {
      value += worth * (((this.source[this.position >> 3] ?? 0) >> (this.position & 7)) & 1);
    }
    return value;
  }

  bigBits(count: number): bigint {
    const low = BigInt(this.bits(Math.min(count, 32)));
    return count > 32 ? low | (this.bigBits(count - 32) << 32n) : low;
  }

  /** Ends a bit field. */
  skipPadding(): void {
    must(this.bits(-this.position & 7) === 0, 'padding is not zero');
  }

  finish(): void {
    this.skipPadding();
    must(this.atEnd, 'bytes are left over');
  }

  byte(): number {
    return this.bits(8);
  }

  bytes(count: number): Buffer {
    const start = this.position / 8;
    must(start + count <= this.source.length, 'a field runs past its end');
    this.position += 8 * count;
    return this.source.subarray(start, start + count);
  }

  varint(): number {
    let value = 0;
    for (let worth = 1; worth <= Number.MAX_SAFE_INTEGER; worth *= 128) {
      value += worth * this.bits(7);
      if (this.bits(1) === 0) return value;
    }
    throw new Error('a number is too long');
  }

  sized(): Buffer {
    return this.bytes(this.varint());
  }

  unary(): number {
    let zeros = 0;
    while (this.bits(1) === 0) zeros++;
    return zeros;
  }

  golomb(order: number): number {
    const width = this.unary() + order;
    must(width <= 30, 'a number is too long');
    return 2 ** width + this.bits(width) - 2 ** order;
  }

  number(): bigint {
    const width = this.unary();
    must(width <= 64, 'a number is too long');
    return width <= 1 ? BigInt(width) : (1n << BigInt(width - 1)) + this.bigBits(width - 1);
  }

  /** A `number` that may not exceed `limit`. */
  count(limit: number): number {
    const value = this.number();
    must(value <= limit, 'a count is too large');
    return Number(value);
  }

  /** A `signed`, modulo 2^32. */
  signed(): number {
    return Number(BigInt.asIntN(32, unzigzagBig(this.number())));
  }

  scaled(lowBits: number): bigint {
    return BigInt.asUintN(64, (this.number() << BigInt(lowBits)) + this.bigBits(lowBits));
  }
}
