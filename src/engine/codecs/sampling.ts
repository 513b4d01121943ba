// Estimates what a general codec would make of a block, without coding all of it.
import { copyBytes } from '../base/bytes.js';
import { treeBodyBytes } from '../frames/node.js';
import { measures } from '../layout/measures.js';
import { wordsOf } from '../layout/shape.js';
import type { Block, CodecOptions, Encoder, ModeScore } from './encoder.js';
import { zstdCompress } from './zstd/encoder.js';

const PARTS = 16;
const SAMPLE_BYTES = 64 * 1024;
/** A block this short is simply coded. */
const SHORT_BLOCK_BYTES = 2 * SAMPLE_BYTES;
/** Evenly spaced parts would all fall on the blank top rows of slices. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Zstandard is much slower than the specialists, so it starts with a short sample. */
const FIRST_SAMPLE_BYTES = 16 * 1024;
/** The most by which the first sample has been seen to overstate a block without long repeats. */
const MOST_OVERSTATED = 2.1;
/** The same for the second. */
const IN_DOUBT = 1.3;
/** In the unit of a block's allowance. */
const ZSTD_WORK_PER_BYTE = 0.008;
const REPEAT_SEARCH_WORK = 250;

function sampleOf(bytes: Uint8Array, sampleBytes: number): Buffer {
  const partBytes = 2 * Math.floor(sampleBytes / PARTS / 2);
  const sample = Buffer.allocUnsafeSlow(PARTS * partBytes);
  for (let part = 0; part < PARTS; part++) {
    const share = (part + ((part * GOLDEN_RATIO) % 1)) / PARTS;
    const from = 2 * Math.floor((share * (bytes.length - partBytes)) / 2);
    copyBytes(bytes.subarray(from, from + partBytes), sample, part * partBytes);
  }
  return sample;
}

/** For an encoder of words. Undefined where the block is to be coded in full. */
export function estimateOf(
  encoder: Encoder,
  { bytes, shape }: Block,
  options: CodecOptions,
): ModeScore | undefined {
  if (bytes.length <= SHORT_BLOCK_BYTES) return undefined;
  const sample = sampleOf(bytes, SAMPLE_BYTES);
  const block = { bytes: sample, shape: wordsOf(shape), cuts: [sample.length] };
  const { mode, root } = encoder.encode(block, options);
  return { mode, bytes: Math.round((treeBodyBytes(root) * bytes.length) / sample.length) };
}

/** The same for Zstandard. It looks more closely, as far as the allowance goes, if `toBeat` may be in reach. */
export function estimateZstd(
  { bytes, allowance = 0 }: Block,
  toBeat: number,
): ModeScore | undefined {
  if (bytes.length <= SHORT_BLOCK_BYTES) return undefined;
  // No sample shows that a part far from it is the same.
  const novel = allowance < REPEAT_SEARCH_WORK ? 1 : 1 - measures().repeatedShare(bytes);
  const scaled = (sampleBytes: number): number => {
    const sample = sampleOf(bytes, sampleBytes);
    return Math.round((novel * zstdCompress(sample).length * bytes.length) / sample.length);
  };
  const first = scaled(FIRST_SAMPLE_BYTES);
  const affordable = allowance / ZSTD_WORK_PER_BYTE;
  if (first > MOST_OVERSTATED * toBeat || affordable < 2 * FIRST_SAMPLE_BYTES)
    return { mode: 'zstd', bytes: first };
  const second = scaled(Math.min(affordable, SAMPLE_BYTES));
  // Where Zstandard learns as it goes, it is likely to gain as much again on the whole block.
  const likely = second < first ? Math.round((second * second) / first) : second;
  const isWorthCoding = affordable >= bytes.length && likely < IN_DOUBT * toBeat;
  return isWorthCoding ? undefined : { mode: 'zstd', bytes: likely };
}
