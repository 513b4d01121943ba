// The filters of docs/format/packings.md.
import { Reader, times } from '../readers.js';
import { item, must } from '../refusal.js';
import type { Rebuild } from './filter.js';

/** For each bit of format 310's word, from the lowest, the bit of the content's word that it holds. */
const SOURCES_OF_310 = [
  [30, 1],
  [0, 10],
  [20, 5],
  [31, 1],
  [10, 10],
  [25, 5],
].flatMap(([first = 0, count = 0]) => times(count, (at) => first + at));

export const packedBits: Rebuild = (content, settings, padding, mostBytes) => {
  const [bits = 0, rowSamples = 0, highBitFirst = 2, signed = 2] = settings;
  must(bits >= 1 && bits <= 32 && rowSamples >= 1, 'a packing is malformed');
  must(highBitFirst <= 1 && signed <= 1, 'a packing is malformed');
  const width = bits <= 8 ? 1 : bits <= 16 ? 2 : 4;
  const samples = content.length / width;
  const rows = Math.ceil(samples / rowSamples);
  must(Number.isInteger(samples), 'a chunk is not whole samples');
  must(padding.length === 0 || padding.length === rows, 'the padding does not fit the rows');

  const stored = Buffer.alloc(content.length);
  let position = 0;
  const write = (value: number, count: number): void => {
    for (let at = 0; at < count; at++, position++) {
      const bit = (value >>> (highBitFirst ? count - 1 - at : at)) & 1;
      const place = highBitFirst ? 7 - (position % 8) : position % 8;
      stored[position >> 3] = item(stored, position >> 3) | (bit << place);
    }
  };
  for (let row = 0; row < rows; row++) {
    for (let at = row * rowSamples; at < Math.min(samples, (row + 1) * rowSamples); at++)
      write(content.readUIntLE(at * width, width), bits);
    write(padding[row] ?? 0, -position & 7);
  }
  must(position / 8 <= mostBytes, 'a chunk is too long');
  return stored.subarray(0, position / 8);
};

export const wfdb310: Rebuild = (content) => {
  must(content.length % 4 === 0, 'a chunk is not whole words');
  const stored = Buffer.alloc(content.length);
  for (let at = 0; at < content.length; at += 4) {
    const word = content.readUInt32LE(at);
    const moved = SOURCES_OF_310.reduce(
      (sum, from, to) => sum + ((word >>> from) & 1) * 2 ** to,
      0,
    );
    stored.writeUInt32LE(moved, at);
  }
  return stored;
};

export const byteSteps: Rebuild = (content, [channels = 0]) => {
  must(channels > 0 && content.length % 2 === 0, 'a chunk is not whole samples');
  const wordAt = (at: number): number => (at < 0 ? 0 : content.readUInt16LE(2 * at));
  return Buffer.from(
    times(content.length / 2, (at) => (wordAt(at) - wordAt(at - channels)) & 0xff),
  );
};

export const offsetBits: Rebuild = (content, [width = 0], recipe, mostBytes) => {
  const fields = new Reader(recipe);
  const [bits, flags] = [fields.byte(), fields.byte()];
  const [base, fill, head] = [fields.bigBits(64), fields.bytes(8), fields.sized()];
  const [hasFill, isPlain] = [(flags & 1) > 0, (flags & 4) > 0];
  must([1, 2, 4, 8].includes(width) && bits <= 8 * width, 'a packing is malformed');
  must((isPlain || bits <= 56) && content.length % width === 0, 'a packing is malformed');

  const packed = Buffer.alloc(isPlain ? 0 : Math.ceil(((content.length / width) * bits) / 8));
  for (let [at, position] = [0, 0]; !isPlain && at < content.length; at += width) {
    const sample = content.subarray(at, at + width);
    const isFill = hasFill && sample.equals(fill.subarray(0, width));
    const code = isFill ? -1n : new Reader(sample).bigBits(8 * width) - base;
    for (let bit = bits - 1; bit >= 0; bit--, position++) {
      const value = Number((code >> BigInt(bit)) & 1n) << (7 - (position % 8));
      packed[position >> 3] = item(packed, position >> 3) | value;
    }
  }
  const tail: number[] = [];
  while (!fields.atEnd) tail.push(fields.byte());
  const stored = Buffer.concat([head, isPlain ? content : packed, Buffer.from(tail)]);
  must(stored.length <= mostBytes, 'a chunk is too long');
  return stored;
};
