import { asBuffer } from '../base/bytes.js';
import type { SampleType } from '../layout/shape.js';

/** The value of each sample in some bytes, by its index. It is exact up to 2^53. */
export type StoredValues = (index: number) => number;

function packedValues(bytes: Uint8Array): StoredValues {
  return (index) => {
    // The middle byte of three holds the high bits of both samples.
    const pair = 3 * (index >> 1);
    const middle = bytes[pair + 1] ?? 0;
    const high = index % 2 === 0 ? middle & 0x0f : middle >> 4;
    return (((high << 8) | (bytes[pair + 2 * (index % 2)] ?? 0)) << 20) >> 20;
  };
}

export function storedValues(
  bytes: Uint8Array,
  { encoding, bits, bigEndian }: SampleType,
): StoredValues {
  if (encoding === 'packed-212') return packedValues(bytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = !bigEndian;
  if (encoding === 'float') {
    if (bits === 16) return (index) => halfFloat(view.getUint16(2 * index, little));
    return bits === 32
      ? (index) => view.getFloat32(4 * index, little)
      : (index) => view.getFloat64(8 * index, little);
  }
  const isSigned = encoding === 'signed';
  if (bits === 64) {
    return isSigned
      ? (index) => Number(view.getBigInt64(8 * index, little))
      : (index) => Number(view.getBigUint64(8 * index, little));
  }
  if (bits === 16) {
    return isSigned
      ? (index) => view.getInt16(2 * index, little)
      : (index) => view.getUint16(2 * index, little);
  }
  if (bits === 8 && !isSigned) return (index) => view.getUint8(index);
  const buffer = asBuffer(bytes);
  const read = `read${isSigned ? '' : 'U'}Int${little ? 'LE' : 'BE'}` as const;
  const readAt = buffer[read].bind(buffer);
  return (index) => readAt((index * bits) / 8, bits / 8);
}

/** The number in a 16-bit word that holds an IEEE 754 half-precision float. */
function halfFloat(word: number): number {
  const [sign, exponent, fraction] = [word >> 15 ? -1 : 1, (word >> 10) & 0x1f, word & 0x3ff];
  if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (0x400 + fraction) * 2 ** (exponent - 25));
}
