// The bytes of a restart interval: docs/format/jpeg.md.
import { must } from '../../refusal.js';
import { Output } from '../image.js';

export interface Ending {
  isCut: boolean;
  padding: number;
  gap: Buffer;
}

/** The rows of an interval. Each has its pixels in turn, with a value for each of the scan's components. */
export type Rows = Iterable<number[]>;

export class IntervalWriter {
  private readonly output: Output;
  private byte = 0;
  private filled = 0;

  constructor(
    private readonly stuffedBits: number,
    mostBytes: number,
  ) {
    // The ending may cut two bytes.
    this.output = new Output(mostBytes + 2);
  }

  /** Writes the low `width` bits of `value`, highest first. */
  put(value: number, width: number): void {
    for (let bit = width - 1; bit >= 0; bit--) {
      this.byte = 2 * this.byte + (bit < 32 ? (value >> bit) & 1 : 0);
      if (++this.filled < 8) continue;
      const full = this.byte;
      this.output.add([full]);
      this.byte = this.filled = 0;
      if (full === 0xff) this.put(0, this.stuffedBits);
    }
  }

  finish({ isCut, padding, gap }: Ending): Buffer {
    if (this.filled > 0) this.put(padding, 8 - this.filled);
    if (this.filled > 0) this.put(0, 8 - this.filled);
    const { bytes } = this.output;
    must(!isCut || (bytes.at(-2) === 0xff && bytes.at(-1) === 0), 'there is nothing to cut');
    return Buffer.concat([isCut ? bytes.subarray(0, -2) : bytes, gap]);
  }
}
