// What the recipes take from RFC 1951.
import { bitLength, times } from '../readers.js';
import { item, must } from '../refusal.js';
import { MAX_MATCH, MIN_MATCH } from './matcher.js';

export const [LITERAL_SYMBOLS, DISTANCE_SYMBOLS, END_OF_BLOCK] = [286, 30, 256];
export const MAX_CODE_BITS = 15;

/** A symbol, and the extra bits that follow its code. */
export type Coded = [symbol: number, extraBits: number, extra: number];

export class BitWriter {
  private readonly whole: number[] = [];
  private pending = 0;
  private pendingBits = 0;

  get bitsToNextByte(): number {
    return -this.pendingBits & 7;
  }

  /** The whole bytes so far. */
  bytes(): Buffer {
    return Buffer.from(this.whole);
  }

  put(value: number, bits: number): void {
    must(value < 1 << bits, 'a value does not fit its bits');
    this.pending |= value << this.pendingBits;
    for (this.pendingBits += bits; this.pendingBits >= 8; this.pendingBits -= 8) {
      this.whole.push(this.pending & 0xff);
      this.pending >>= 8;
    }
  }
}

/** The canonical Huffman code with these lengths. */
export class Code {
  /** Each symbol's code, with its first bit lowest. */
  private readonly codes: number[] = [];

  constructor(private readonly lengths: number[]) {
    for (let length = 1, code = 0; length <= MAX_CODE_BITS; length++, code <<= 1) {
      lengths.forEach((own, symbol) => {
        if (own === length) this.codes[symbol] = reversed(code++, length);
      });
      must(code <= 1 << length, 'a Huffman code is over-subscribed');
    }
  }

  write(writer: BitWriter, [symbol, extraBits, extra]: Coded): void {
    writer.put(item(this.codes, symbol), item(this.lengths, symbol));
    writer.put(extra, extraBits);
  }

  read(nextBit: () => number): number {
    for (let length = 1, code = 0; length <= MAX_CODE_BITS; length++) {
      code |= nextBit() << (length - 1);
      const symbol = this.lengths.findIndex((own, at) => own === length && this.codes[at] === code);
      if (symbol >= 0) return symbol;
    }
    throw new Error('some bits are no Huffman code');
  }
}

function reversed(code: number, length: number): number {
  let result = 0;
  for (let bit = 0; bit < length; bit++) result = (result << 1) | ((code >> bit) & 1);
  return result;
}

export interface Codes {
  literals: Code;
  distances: Code;
}

export const FIXED_CODES: Codes = {
  literals: new Code(times(288, (at) => (at < 144 ? 8 : at < 256 ? 9 : at < 280 ? 7 : 8))),
  distances: new Code(times(DISTANCE_SYMBOLS, () => 5)),
};

/** Lengths and distances both give `2^keptBits` symbols to each power of two. */
function bucket(value: number, keptBits: number, firstSymbol: number): Coded {
  const extraBits = Math.max(bitLength(value) - 1 - keptBits, 0);
  const symbol = firstSymbol + (extraBits << keptBits) + (value >> extraBits);
  return [symbol, extraBits, value & ((1 << extraBits) - 1)];
}

export function codedLength(length: number): Coded {
  if (length === MAX_MATCH) return [LITERAL_SYMBOLS - 1, 0, 0];
  return bucket(length - MIN_MATCH, 2, END_OF_BLOCK + 1);
}

export function codedDistance(distance: number): Coded {
  return bucket(distance - 1, 1, 0);
}
