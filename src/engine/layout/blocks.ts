import { sum } from '../base/collections.js';
import { countLeading } from '../base/ranges.js';
import {
  BLOCK_BYTES,
  BYTES,
  unitBytes,
  wordsOf,
  type ChannelShape,
  type RecordingShape,
  type Region,
  type VolumeShape,
} from './shape.js';

/** Where channels lie apart, a view of one moment decodes a frame for each, so these are short. */
const CHANNEL_BLOCK_BYTES = 512 * 1024;

/** Text of one-digit numbers holds twice its size in samples. */
const DECIMALS_BLOCK_BYTES = BLOCK_BYTES / 2;

/** Channels predict each other, so they share a block if this many fit. */
const LEAST_JOINED_CHANNELS = 4;

/** All of a file as regions: the given ones, in whole units, and bytes between them. */
export function partitionFile(regions: Region[], size: number): Region[] {
  const parts: Region[] = [];
  let end = 0;
  for (const { offset, length, shape } of regions) {
    const available = Math.min(length, size - offset);
    const whole = available - (available % unitBytes(shape));
    // A recogniser's mistake may cost size, but never a byte.
    if (!Number.isSafeInteger(offset) || !Number.isSafeInteger(whole) || offset < end || whole <= 0)
      continue;
    if (offset > end) parts.push({ offset: end, length: offset - end, shape: BYTES });
    parts.push({ offset, length: whole, shape });
    end = offset + whole;
  }
  if (end < size) parts.push({ offset: end, length: size - end, shape: BYTES });
  return parts;
}

/** How many go into each of as few equal parts as hold at most `most`. */
export function evenShare(count: number, most: number): number {
  return Math.ceil(count / Math.ceil(count / most));
}

/** Equal parts, as far as whole units allow: a short last block would cost size and idle a thread. */
function* evenParts(
  { offset, length, shape }: Region,
  unit: number,
  most = BLOCK_BYTES,
): Generator<Region> {
  const step = unit * evenShare(length / unit, Math.floor(most / unit));
  for (let at = 0; at < length; at += step) {
    yield { offset: offset + at, length: Math.min(step, length - at), shape };
  }
}

function* stripsOfSlice(slice: Region, shape: VolumeShape): Generator<Region> {
  const rowBytes = slice.length / shape.rows;
  for (const strip of evenParts(slice, rowBytes)) {
    yield { ...strip, shape: { ...shape, rows: strip.length / rowBytes } };
  }
}

function* channelsOfRecord(
  record: Region,
  { sample, channels }: RecordingShape,
): Generator<Region> {
  const bytesOf = ({ samples }: ChannelShape): number => (samples * sample.bits) / 8;
  const longest = channels.reduce((most, one) => Math.max(most, bytesOf(one)), 0);
  const fitting = Math.floor(BLOCK_BYTES / longest);
  const step = fitting < LEAST_JOINED_CHANNELS ? 1 : evenShare(channels.length, fitting);
  for (let [first, offset] = [0, record.offset]; first < channels.length; first += step) {
    const some = channels.slice(first, first + step);
    const length = sum(some, bytesOf);
    if (step > 1) yield { offset, length, shape: { kind: 'recording', sample, channels: some } };
    else {
      const single: RecordingShape = {
        kind: 'recording',
        sample,
        channels: [{ samples: 1, opaque: false }],
      };
      const part = { offset, length, shape: some[0]?.opaque ? BYTES : single };
      yield* evenParts(part, unitBytes(part.shape), CHANNEL_BLOCK_BYTES);
    }
    offset += length;
  }
}

/** Cuts a region into parts that each fit a frame. */
export function* cutIntoBlocks(region: Region): Generator<Region> {
  const { offset, length, shape } = region;
  const unit = unitBytes(shape);
  if (length === 0) return;
  if (shape.kind === 'chunks') return yield region;
  if (shape.kind === 'decimals') return yield* evenParts(region, unit, DECIMALS_BLOCK_BYTES);
  if (unit <= BLOCK_BYTES) return yield* evenParts(region, unit);

  for (let at = offset; at < offset + length; at += unit) {
    const one = { offset: at, length: unit, shape };
    if (shape.kind === 'volume' && unit / shape.rows <= BLOCK_BYTES) {
      yield* stripsOfSlice(one, shape);
    } else if (shape.kind === 'recording' && shape.sample.bits % 8 === 0) {
      yield* channelsOfRecord(one, shape);
    } else {
      yield* cutIntoBlocks({ ...one, shape: unit % 2 === 0 ? wordsOf(shape) : BYTES });
    }
  }
}

/** What the regions say of a range, as if that were the file. */
export function regionsWithin(regions: Region[], start: number, length: number): Region[] {
  const end = start + length;
  const first = countLeading(regions, (region) => region.offset + region.length <= start);
  const last = countLeading(regions, ({ offset }) => offset < end);
  return regions.slice(first, last).flatMap(({ offset, length: whole, shape }) => {
    const [from, to] = [Math.max(offset, start), Math.min(offset + whole, end)];
    const isCutOff = shape.kind === 'chunks' && from > offset;
    return isCutOff ? [] : [{ offset: from - start, length: to - from, shape }];
  });
}

export function shifted(regions: Region[], by: number): Region[] {
  return regions.map((region) => ({ ...region, offset: region.offset + by }));
}
