// docs/format/planes.md
import { bitLength, times, unzigzagBig, type Reader } from '../readers.js';
import { item, must } from '../refusal.js';

const ENCODINGS = ['signed', 'unsigned', 'float', 'format 212'] as const;
const SIZES = { signed: [1, 2, 3, 4], unsigned: [1, 2, 3, 4], float: [4, 8], 'format 212': [1] };
const MAX_TABLE = 65_536;

export interface SampleType {
  bytes: number;
  encoding: (typeof ENCODINGS)[number];
  bigEndian: boolean;
}

export function readSampleType(reader: Reader): SampleType {
  const bytes = reader.bits(4);
  const encoding = item(ENCODINGS, reader.bits(2));
  const bigEndian = reader.bits(1) === 1;
  must(reader.bits(1) === 0 && SIZES[encoding].includes(bytes), 'there is no such sample type');
  return { bytes, encoding, bigEndian };
}

export function rawBitsOf(token: number): number {
  return Math.max((token >> 2) - 1, 0);
}

export function leadOf(token: number): number {
  return token - 4 * rawBitsOf(token);
}

function undoGapMap(plane: Int32Array, side: Reader): Int32Array {
  const map = side.bits(2);
  if (map === 0) return plane;
  if (map === 1) {
    const step = Number(BigInt.asIntN(32, side.number()));
    const origin = side.signed();
    return plane.map((value) => origin + Math.imul(step, value));
  }
  must(map === 2, 'there is no such gap map');
  let [gap, entry] = [0, 0];
  const table = times(side.count(MAX_TABLE), () => {
    gap = (gap + side.signed()) | 0;
    return (entry = (entry + gap) | 0);
  });
  return plane.map((value) => item(table, value));
}

/** Floats are handled as words, since JavaScript's numbers do not keep every NaN. */
interface FloatFormat {
  width: number;
  mantissaBits: number;
  exponentBits: number;
}
const SINGLE: FloatFormat = { width: 32, mantissaBits: 23, exponentBits: 8 };
const DOUBLE: FloatFormat = { width: 64, mantissaBits: 52, exponentBits: 11 };

const scratch = Buffer.alloc(8);

function wordOfNumber(value: number, format: FloatFormat): bigint {
  scratch.fill(0);
  if (format === SINGLE) scratch.writeFloatLE(value);
  else scratch.writeDoubleLE(value);
  return scratch.readBigUInt64LE();
}

function numberOfWord(word: bigint, format: FloatFormat): number {
  scratch.writeBigUInt64LE(word);
  return format === SINGLE ? scratch.readFloatLE() : scratch.readDoubleLE();
}

function signBit({ width }: FloatFormat): bigint {
  return 1n << BigInt(width - 1);
}

function ordered(value: bigint, format: FloatFormat): bigint {
  const word = BigInt.asUintN(format.width, value);
  return word < signBit(format) ? word : word ^ (signBit(format) - 1n);
}

function gridWords(plane: Int32Array, side: Reader, format: FloatFormat): BigUint64Array {
  const readDouble = (): number => (side.bits(1) ? numberOfWord(side.bigBits(64), DOUBLE) : 0);
  const [origin, step] = [readDouble(), readDouble()];
  must(Number.isFinite(origin) && Number.isFinite(step), 'a grid is not finite');
  const words = BigUint64Array.from(undoGapMap(plane, side), (value) =>
    wordOfNumber(origin + value * step, format),
  );

  const corrections = side.count(plane.length);
  if (corrections === 0) return words;
  const [width, signsOnly] = [side.bits(5), side.bits(1)];
  let far = 0n;
  for (let done = 0, position = 0; done < corrections; done++, position++) {
    position += side.unary() * 2 ** width + side.bits(width);
    const code = signsOnly ? side.bigBits(1) : side.scaled(1);
    if (code > 2n) far = unzigzagBig(code);
    const distance = code === 0n ? -1n : code === 1n ? 1n : far;
    words[position] = ordered(ordered(item(words, position), format) + distance, format);
  }
  return words;
}

function fixedPointWords(plane: Int32Array, side: Reader, format: FloatFormat): BigUint64Array {
  const { width, mantissaBits, exponentBits } = format;
  const unit = side.bits(exponentBits);
  let escaped = 0n;
  const wordOf = (magnitude: number): bigint => {
    if (magnitude === 0) return 0n;
    if (magnitude === 1) return side.bits(1) ? escaped : (escaped = side.bigBits(width - 1));
    const top = bitLength(magnitude) - 1;
    const tail = mantissaBits - top;
    // A negative shift goes the other way.
    const mantissa = (BigInt(magnitude) << BigInt(tail)) + side.bigBits(Math.max(tail, 0));
    const exponent = BigInt(unit + top) << BigInt(mantissaBits);
    return BigInt.asUintN(width, exponent + BigInt.asUintN(mantissaBits, mantissa));
  };
  return BigUint64Array.from(plane, (value) =>
    value < 0 ? wordOf(-value - 1) | signBit(format) : wordOf(value),
  );
}

function widened(single: bigint): bigint {
  const value = numberOfWord(single, SINGLE);
  if (!Number.isNaN(value)) return wordOfNumber(value, DOUBLE);
  const infinity = wordOfNumber(single < signBit(SINGLE) ? Infinity : -Infinity, DOUBLE);
  const mantissa = BigInt.asUintN(SINGLE.mantissaBits, single);
  return infinity | (mantissa << BigInt(DOUBLE.mantissaBits - SINGLE.mantissaBits));
}

function floatWords(plane: Int32Array, side: Reader, format: FloatFormat): BigUint64Array {
  const map = side.bits(2);
  if (map === 0) return gridWords(plane, side, format);
  if (map === 1) return fixedPointWords(plane, side, format);
  if (map === 2 && format === DOUBLE) return floatWords(plane, side, SINGLE).map(widened);
  must(map === 3 && format === SINGLE, 'there is no such map for these floats');
  return BigUint64Array.from(undoGapMap(plane, side), (value) => ordered(BigInt(value), format));
}

/** Writes `count` samples, given each one's byte at a shift. */
function layOut(
  count: number,
  { bytes, bigEndian }: SampleType,
  byteOf: (index: number, shift: number) => number,
): Buffer {
  const samples = Buffer.alloc(count * bytes);
  for (let index = 0; index < count; index++) {
    for (let byte = 0; byte < bytes; byte++) {
      samples[index * bytes + (bigEndian ? bytes - 1 - byte : byte)] = byteOf(index, 8 * byte);
    }
  }
  return samples;
}

export function integerBytes(values: Int32Array, type: SampleType): Buffer {
  return layOut(values.length, type, (index, shift) => (values[index] ?? 0) >> shift);
}

/** The bytes of the samples that a plane and its side stream stand for. */
export function samplesOf(plane: Int32Array, side: Reader, type: SampleType): Buffer {
  if (type.encoding !== 'float') return integerBytes(undoGapMap(plane, side), type);
  const words = floatWords(plane, side, type.bytes === 4 ? SINGLE : DOUBLE);
  return layOut(words.length, type, (index, shift) =>
    Number((item(words, index) >> BigInt(shift)) & 0xffn),
  );
}
