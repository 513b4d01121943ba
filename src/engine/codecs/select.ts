import { treeBodyBytes } from '../frames/node.js';
import { wordsOf } from '../layout/shape.js';
import { encodeChunks } from './chunks/encoder.js';
import { encodeDecimals } from './decimals/encoder.js';
import type { Block, CodecOptions, Encoded, Encoder, ModeScore, Selection } from './encoder.js';
import { encodeRecords } from './records/records.js';
import { ENCODERS, SPECIALISTS, codecOf } from './registry.js';
import { estimateOf, estimateZstd } from './sampling.js';
import { brotliTransform } from './zstd/brotli.js';
import { zstdEncoder } from './zstd/encoder.js';
import { codedHarder, leastHarderBytes } from './zstd/harder.js';

/** A sample overstates what a codec needs, so a rival whose estimate is this close is run in full. */
const CLOSE_RIVAL = 1.08;
/** A specialist this far ahead of Zstandard has the shape right, and so beats GPX too. */
const WELL_AHEAD = 1.2;

function encoderFor(mode: string): Encoder | undefined {
  return ENCODERS.find((encoder) => encoder.mode === mode);
}

function scoreOf({ mode, root }: Encoded): ModeScore {
  return { mode, bytes: treeBodyBytes(root) };
}

/** The encoder that `encodeBlock` runs first: the one asked for, or the one made for the shape. */
export function firstEncoder({ shape }: Block, mode: string): Encoder {
  return (
    [encoderFor(mode), ...SPECIALISTS].find((encoder) => encoder?.accepts(shape)) ?? zstdEncoder
  );
}

function methodOf({ mode, root }: Encoded): string {
  if (root.transform === brotliTransform.name) return 'Brotli';
  return codecOf(mode)?.modes[mode]?.method ?? `The ${mode} mode`;
}

const bytesOf = ({ root }: Encoded): number => treeBodyBytes(root);

function smallest(results: Encoded[]): Encoded {
  return results.reduce((best, one) => (bytesOf(one) < bytesOf(best) ? one : best));
}

/** Keeps the first encoder's result, unless a general one scores better. */
function selectByScore(block: Block, options: CodecOptions, first: Encoded): Selection {
  const words = { ...block, shape: wordsOf(block.shape) };
  const results = [first];
  const estimates: ModeScore[] = [];
  /** Returns the rival's size, coded or estimated. */
  const enter = (rival: Encoder, estimate: ModeScore | undefined): number => {
    if (estimate && estimate.bytes > CLOSE_RIVAL * bytesOf(smallest(results))) {
      estimates.push(estimate);
      return estimate.bytes;
    }
    const result = rival.encode(words, options);
    results.push(result);
    return bytesOf(result);
  };

  const isSpecialist = SPECIALISTS.some((encoder) => encoder.accepts(block.shape));
  const zstdBytes = isSpecialist ? enter(zstdEncoder, estimateZstd(block, bytesOf(first))) : 0;
  const gpx = encoderFor('gpx');
  if (gpx && zstdBytes <= WELL_AHEAD * bytesOf(first)) enter(gpx, estimateOf(gpx, block, options));

  const toBeat = bytesOf(smallest(results));
  const finals = results.map((one) =>
    leastHarderBytes(one.root) < toBeat ? codedHarder(one, block.allowance ?? 0) : one,
  );
  const best = smallest(finals);
  const reason =
    best.mode === 'store' ? 'No codec made it smaller.' : `${methodOf(best)} scored best.`;
  return { ...best, scores: [...finals.map(scoreOf), ...estimates], reason };
}

/** `fromGpu` is the first encoder's result, if a GPU has made that already. */
export function encodeBlock(
  block: Block,
  mode: string,
  options: CodecOptions,
  fromGpu?: Encoded,
): Selection {
  const { shape, allowance = 0 } = block;
  // Whoever asks for Zstandard gets nothing else.
  const allowsBrotli = mode !== zstdEncoder.mode;
  const contentBytes = shape.kind === 'chunks' ? shape.contentBytes : 0;
  const perByte = allowance / Math.max(block.bytes.length, contentBytes);
  const encodePart = (part: Block): Selection =>
    encodeBlock({ ...part, allowance: perByte * part.bytes.length }, mode, options);
  const harder = <Result extends Encoded>(coded: Result): Result =>
    codedHarder(coded, allowance, allowsBrotli);
  if (shape.kind === 'chunks') return harder(encodeChunks(block, shape, encodePart));
  if (shape.kind === 'records') return encodeRecords(block, shape, encodePart);
  if (shape.kind === 'decimals') return encodeDecimals(block, shape, encodePart, harder);
  const first = fromGpu ?? firstEncoder(block, mode).encode(block, options);
  if (firstEncoder(block, mode).mode !== mode) return selectByScore(block, options, first);
  const encoded = harder(first);
  const reason =
    encoded.mode === mode
      ? `The ${mode} mode was asked for.`
      : encoded.mode === 'store'
        ? `The ${mode} mode did not make it smaller.`
        : `It scored best of the ${mode} representations.`;
  return { ...encoded, scores: encoded.scores ?? [scoreOf(encoded)], reason };
}
