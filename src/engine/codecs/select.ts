import { copyBytes } from '../base/bytes.js';
import { treeBodyBytes } from '../frames/node.js';
import { BLOCK_BYTES, wordsOf } from '../layout/shape.js';
import { encodeChunks } from './chunks/encoder.js';
import type { Block, CodecOptions, Encoded, Encoder, ModeScore, Selection } from './encoder.js';
import { ENCODERS, SPECIALISTS, codecOf } from './registry.js';
import { zstdCompress, zstdEncoder } from './zstd/encoder.js';

const SAMPLE_PARTS = 16;
const SAMPLE_PART_BYTES = 4 * 1024;
/** Evenly spaced parts would all fall on the blank top rows of slices. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const SAMPLE_BYTES = SAMPLE_PARTS * SAMPLE_PART_BYTES;
/** A sample hides repeats and overstates a model's cost, so a rival this close is run in full. */
const CLOSE_RIVAL = 1.05;

function encoderFor(mode: string): Encoder | undefined {
  return ENCODERS.find((encoder) => encoder.mode === mode);
}

function sampleOf({ bytes, shape }: Block, partBytes: number): Block {
  const sample = Buffer.allocUnsafeSlow(SAMPLE_PARTS * partBytes);
  for (let part = 0; part < SAMPLE_PARTS; part++) {
    const share = (part + ((part * GOLDEN_RATIO) % 1)) / SAMPLE_PARTS;
    const from = 2 * Math.floor((share * (bytes.length - partBytes)) / 2);
    copyBytes(bytes.subarray(from, from + partBytes), sample, part * partBytes);
  }
  return { bytes: sample, shape: wordsOf(shape), cuts: [sample.length] };
}

function scoreOf({ mode, root }: Encoded, scale = 1): ModeScore {
  return { mode, bytes: Math.round(treeBodyBytes(root) * scale) };
}

/** What a general codec would make of the whole block, going by a sample. */
function estimate(rival: Encoder, block: Block, options: CodecOptions): ModeScore {
  // Zstandard is much slower than the specialists, and has no model whose cost a short sample overstates.
  const isShort = rival === zstdEncoder && block.bytes.length < BLOCK_BYTES / 2;
  const sample = sampleOf(block, isShort ? SAMPLE_PART_BYTES / 4 : SAMPLE_PART_BYTES);
  const scale = block.bytes.length / sample.bytes.length;
  if (rival !== zstdEncoder) return scoreOf(rival.encode(sample, options), scale);
  return { mode: 'zstd', bytes: Math.round(zstdCompress(sample.bytes).length * scale) };
}

/** The encoder that `encodeBlock` runs first: the one asked for, or the one made for the shape. */
export function firstEncoder({ shape }: Block, mode: string): Encoder {
  return (
    [encoderFor(mode), ...SPECIALISTS].find((encoder) => encoder?.accepts(shape)) ?? zstdEncoder
  );
}

/** Keeps the first encoder's result, unless a general one scores better. */
function selectByScore(block: Block, options: CodecOptions, first: Encoded): Selection {
  const specialist = SPECIALISTS.find((encoder) => encoder.accepts(block.shape));
  const rivals = [specialist && zstdEncoder, encoderFor('gpx')].filter((one) => !!one);

  let best = first;
  const scores = [scoreOf(best)];
  for (const rival of rivals) {
    const guess = block.bytes.length > 2 * SAMPLE_BYTES && estimate(rival, block, options);
    if (guess && guess.bytes > CLOSE_RIVAL * treeBodyBytes(best.root)) {
      // A specialist that is well ahead of Zstandard has the shape right, and so beats GPX too.
      scores.push(guess);
      break;
    }
    const result = rival.encode({ ...block, shape: wordsOf(block.shape) }, options);
    scores.push(scoreOf(result));
    if (treeBodyBytes(result.root) < treeBodyBytes(best.root)) best = result;
  }

  const method = codecOf(best.mode)?.modes[best.mode]?.method ?? `The ${best.mode} mode`;
  const reason = best.mode === 'store' ? 'No codec made it smaller.' : `${method} scored best.`;
  return { ...best, scores, reason };
}

/** `fromGpu` is the first encoder's result, if a GPU has made that already. */
export function encodeBlock(
  block: Block,
  mode: string,
  options: CodecOptions,
  fromGpu?: Encoded,
): Selection {
  if (block.shape.kind === 'chunks')
    return encodeChunks(block, block.shape, (part) => encodeBlock(part, mode, options));
  const encoded = fromGpu ?? firstEncoder(block, mode).encode(block, options);
  if (firstEncoder(block, mode).mode !== mode) return selectByScore(block, options, encoded);
  const reason =
    encoded.mode === mode
      ? `The ${mode} mode was asked for.`
      : encoded.mode === 'store'
        ? `The ${mode} mode did not make it smaller.`
        : `It scored best of the ${mode} representations.`;
  return { ...encoded, scores: encoded.scores ?? [scoreOf(encoded)], reason };
}
