// A FIF file is a chain of tags, each a kind, a type, a length, a link and its data. All is big-endian.
import type { ByteSource } from '../../../layout/byte-source.js';
import type { SampleType } from '../../../layout/shape.js';
import { sampleType } from '../../reading.js';
import type { Segment } from '../segments.js';
import { windowed } from '../windowed.js';

const HEAD_BYTES = 16;
const NEXT_FOLLOWS = 0;
/** A tag that was inserted later lies at the end, and links back. Each such link may repeat the walk. */
const MAX_RETURNS = 64;
/** Longer tags are never parsed. */
const MAX_VALUE_BYTES = 256;
const DENSE_MATRIX = 0x4000;
const MAX_AXES = 8;

export const Kind = {
  ...{ blockStart: 104, blockEnd: 105, channelCount: 200, rate: 201, channel: 203, date: 204 },
  ...{ firstSample: 208, longName: 258, buffer: 300, skip: 301, epoch: 302, skipSamples: 303 },
} as const;

/** 16-bit counts, after an offset and a step as floats. */
export const OLD_PACK = 23;

const TYPES = new Map<number, [sample: SampleType, components: number]>([
  [2, [sampleType('signed', 16, true), 1]],
  [3, [sampleType('signed', 32, true), 1]],
  [4, [sampleType('float', 32, true), 1]],
  [5, [sampleType('float', 64, true), 1]],
  [7, [sampleType('unsigned', 16, true), 1]],
  [8, [sampleType('unsigned', 32, true), 1]],
  [13, [sampleType('signed', 16, true), 1]],
  [14, [sampleType('signed', 16, true), 1]],
  [16, [sampleType('signed', 16, true), 1]],
  [20, [sampleType('float', 32, true), 2]],
  [21, [sampleType('float', 64, true), 2]],
  [OLD_PACK, [sampleType('signed', 16, true), 1]],
]);

/** Its range is that of its data, which may reach past the end of the file. */
export interface Tag extends Segment {
  kind: number;
  type: number;
  /** The data of a short tag, and otherwise nothing. */
  value(): Buffer;
}

/** Follows the links, and not the directory, which a file that was cut short lacks. */
export function* tagsOf(source: ByteSource): Generator<Tag> {
  const read = windowed(source);
  const returns = new Set<number>();
  for (let [at, left] = [0, source.size / HEAD_BYTES]; left > 0; left--) {
    const head = read(at, HEAD_BYTES);
    if (head.length < HEAD_BYTES) return;
    const [offset, length, next] = [at + HEAD_BYTES, head.readInt32BE(8), head.readInt32BE(12)];
    if (length < 0) return;
    const value = (): Buffer => read(offset, length <= MAX_VALUE_BYTES ? length : 0);
    yield { kind: head.readInt32BE(0), type: head.readUInt32BE(4), offset, length, value };
    if (next < 0 || returns.has(next) || returns.size > MAX_RETURNS) return;
    if (next !== NEXT_FOLLOWS && next <= at) returns.add(next);
    at = next === NEXT_FOLLOWS ? offset + length : next;
  }
}

/** What a tag's numbers are. Complex ones have two components. */
export function numbersOf({ type }: Tag): { sample: SampleType; components: number } | undefined {
  const [sample, components = 1] = TYPES.get(type & 0xffff) ?? [];
  return sample && { sample, components };
}

/** The first number of a short tag, or NaN. */
export function numberIn(tag: Tag): number {
  const [value, { sample } = {}] = [tag.value(), numbersOf(tag)];
  if (!sample || value.length * 8 < sample.bits) return NaN;
  if (sample.encoding !== 'float') return value.readIntBE(0, sample.bits / 8);
  return sample.bits === 32 ? value.readFloatBE() : value.readDoubleBE();
}

/** Whether it is a list of numbers or a dense matrix of them. */
export function isArray(tag: Tag): boolean {
  return numbersOf(tag) !== undefined && (isMatrix(tag) || tag.type >>> 16 === 0);
}

export function isMatrix({ type }: Tag): boolean {
  return type >>> 16 === DENSE_MATRIX;
}

/** A dense matrix ends with its sizes, the fastest first, and their count. These have the slowest first. */
export function matrixSizes(source: ByteSource, tag: Tag): number[] | undefined {
  const length = Math.min(tag.length, 4 * (MAX_AXES + 1));
  const end = windowed(source)(tag.offset + tag.length - length, length);
  const axes = length >= 4 && end.length === length ? end.readInt32BE(length - 4) : 0;
  if (!isMatrix(tag) || axes < 1 || 4 * (axes + 1) > length) return undefined;
  const sizes = Array.from({ length: axes }, (_, at) => end.readInt32BE(length - 8 - 4 * at));
  return sizes.every((size) => size > 0) ? sizes : undefined;
}
