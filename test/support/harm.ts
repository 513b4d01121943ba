// Ways to damage an archive's bytes. Each returns a copy.
import { Random } from '../../src/engine/samples/random.js';

export type Harm = (bytes: Buffer) => Buffer;

export const zeroed =
  (offset: number, length: number): Harm =>
  (bytes) =>
    Buffer.from(bytes).fill(0, offset, Math.min(bytes.length, offset + length));

/** Unlike zeroing, this changes every byte. */
export const inverted =
  (offset: number, length: number): Harm =>
  (bytes) => {
    const copy = Buffer.from(bytes);
    copy.subarray(offset, offset + length).forEach((byte, at) => (copy[offset + at] = ~byte));
    return copy;
  };

export const cut =
  (length: number): Harm =>
  (bytes) =>
    bytes.subarray(0, bytes.length - length);

export const inserted =
  (offset: number, extra: Uint8Array): Harm =>
  (bytes) =>
    Buffer.concat([bytes.subarray(0, offset), extra, bytes.subarray(offset)]);

export const deleted =
  (offset: number, length: number): Harm =>
  (bytes) =>
    Buffer.concat([bytes.subarray(0, offset), bytes.subarray(offset + length)]);

/** A backup that was brought up to date by appending keeps the start that it had. */
export const appendedTo =
  (earlier: Buffer): Harm =>
  (bytes) =>
    Buffer.concat([earlier, bytes.subarray(earlier.length)]);

export const flipped =
  (count: number, seed: number): Harm =>
  (bytes) => {
    const copy = Buffer.from(bytes);
    const random = new Random(seed);
    for (let flip = 0; flip < count; flip++) {
      const at = random.below(copy.length);
      copy.writeUInt8(copy.readUInt8(at) ^ (1 << random.below(8)), at);
    }
    return copy;
  };

export const together =
  (...harms: Harm[]): Harm =>
  (bytes) =>
    harms.reduce((harmed, harm) => harm(harmed), bytes);

/** The damage that 5% of repair data is meant to survive. */
export function promisedHarms(length: number): Record<string, Harm> {
  const run = Math.ceil(0.03 * length);
  return {
    '3% zeroed in one run': zeroed(length >> 1, run),
    'the last 3% cut off': cut(run),
    '50 scattered flips': flipped(50, length),
  };
}
