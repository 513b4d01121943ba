import { wordsOf } from '../layout/shape.js';
import type { CodedMode, Mode } from '../modes.js';
import type { Block, CodecOptions, Encoded, Encoder, Score } from './encoder.js';
import { treeBodyBytes } from './node.js';
import { ENCODERS } from './registry.js';

const SAMPLE_PARTS = 16;
const SAMPLE_PART_BYTES = 4 * 1024;
/** Evenly spaced parts would all fall on the blank top rows of slices. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const SAMPLE_BYTES = SAMPLE_PARTS * SAMPLE_PART_BYTES;
/** A sample hides repeats and overstates a model's cost, so a rival this close is run in full. */
const CLOSE_RIVAL = 1.05;

const NATURES: Partial<Record<CodedMode, string>> = {
  waveform: 'Predicting each channel from its past and its neighbours',
  volume: 'Predicting each voxel from its neighbours',
  zstd: 'Zstandard',
};

export interface Selection extends Encoded {
  scores: Score[];
  reason: string;
}

export function encoderFor(mode: Mode): Encoder | undefined {
  return ENCODERS.find((encoder) => encoder.mode === mode);
}

function sampleOf({ bytes, shape }: Block): Block {
  const sample = Buffer.allocUnsafeSlow(SAMPLE_BYTES);
  for (let part = 0; part < SAMPLE_PARTS; part++) {
    const share = (part + ((part * GOLDEN_RATIO) % 1)) / SAMPLE_PARTS;
    const from = 2 * Math.floor((share * (bytes.length - SAMPLE_PART_BYTES)) / 2);
    sample.set(bytes.subarray(from, from + SAMPLE_PART_BYTES), part * SAMPLE_PART_BYTES);
  }
  return { bytes: sample, shape: wordsOf(shape), cuts: [SAMPLE_BYTES] };
}

function scoreOf({ mode, root }: Encoded, scale = 1): Score {
  return { mode, bytes: Math.round(treeBodyBytes(root) * scale) };
}

/** Codes the block with the encoder made for its shape, unless a general one scores better. */
function selectByScore(block: Block, options: CodecOptions): Selection {
  const suited = ENCODERS.filter((encoder) => encoder.accepts(block.shape));
  const general = (['zstd', 'gpx'] as const).flatMap((mode) => encoderFor(mode) ?? []);
  const [favourite, ...rivals] = [
    ...suited.filter(({ mode }) => mode === block.shape.kind || mode === 'waveform'),
    ...general,
  ] as [Encoder, ...Encoder[]];

  // Rivals are sampled first: an encoder's next call may reuse the memory of its last result.
  const sample = block.bytes.length > 2 * SAMPLE_BYTES ? sampleOf(block) : undefined;
  const estimates = rivals.map(
    (rival) => sample && scoreOf(rival.encode(sample, options), block.bytes.length / SAMPLE_BYTES),
  );

  let best = favourite.encode(block, options);
  const scores = [scoreOf(best)];
  rivals.forEach((rival, index) => {
    const estimate = estimates[index];
    if (estimate && estimate.bytes > CLOSE_RIVAL * treeBodyBytes(best.root)) {
      scores.push(estimate);
      return;
    }
    const result = rival.encode({ ...block, shape: wordsOf(block.shape) }, options);
    scores.push(scoreOf(result));
    if (treeBodyBytes(result.root) < treeBodyBytes(best.root)) best = result;
  });

  const nature = NATURES[best.mode] ?? `GPX's ${best.mode} model of 16-bit words`;
  const reason = best.mode === 'store' ? 'No codec made it smaller.' : `${nature} scored best.`;
  return { ...best, scores, reason };
}

export function encodeBlock(block: Block, mode: Mode, options: CodecOptions): Selection {
  const encoder = encoderFor(mode);
  if (!encoder?.accepts(block.shape)) return selectByScore(block, options);
  const encoded = encoder.encode(block, options);
  const reason =
    encoded.mode === mode
      ? `The ${mode} mode was asked for.`
      : encoded.mode === 'store'
        ? `The ${mode} mode did not make it smaller.`
        : `It scored best of the ${mode} representations.`;
  return { ...encoded, scores: encoded.scores ?? [scoreOf(encoded)], reason };
}
