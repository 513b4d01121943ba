import { cellChecksum } from './group.js';

/** CRC-32C's polynomial, with its bits reversed. */
const POLYNOMIAL = 0x82f63b78;

const BYTE_STEP = Int32Array.from({ length: 256 }, (_, byte) => {
  let state = byte;
  for (let bit = 0; bit < 8; bit++) state = (state >>> 1) ^ (state & 1 ? POLYNOMIAL : 0);
  return state;
});

/** The CRC-32C of every window of one width, in constant time for each. */
export class RollingChecksum {
  /** What a byte still adds to the checksum as it leaves the window. */
  private readonly leaving = new Int32Array(256);

  constructor(readonly width: number) {
    const zeros = new Uint8Array(width + 1);
    const [ofZeros, ofWindow] = [cellChecksum(zeros), cellChecksum(zeros.subarray(1))];
    // A CRC is linear, so the eight single bits give all the bytes.
    this.leaving[0] = ofZeros ^ ofWindow;
    for (let bit = 1; bit < 256; bit *= 2) {
      const change = cellChecksum(zeros.fill(bit, 0, 1)) ^ ofZeros;
      for (let low = 0; low < bit; low++)
        this.leaving[bit + low] = (this.leaving[low] ?? 0) ^ change;
    }
  }

  /** Each window whose checksum, as a signed number, is a key of `wanted`: its start and that value. */
  *matches<T>(bytes: Uint8Array, wanted: Map<number, T>): Generator<[start: number, value: T]> {
    const { width, leaving } = this;
    if (bytes.length < width) return;
    let checksum = cellChecksum(bytes.subarray(0, width)) | 0;
    for (let start = 0; start + width <= bytes.length; start++) {
      const value = wanted.get(checksum);
      if (value !== undefined) yield [start, value];
      const state = ~checksum;
      const next = (BYTE_STEP[(state ^ (bytes[start + width] ?? 0)) & 0xff] ?? 0) ^ (state >>> 8);
      checksum = ~next ^ (leaving[bytes[start] ?? 0] ?? 0);
    }
  }
}
