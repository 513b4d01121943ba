import { addon } from '../../base/addon.js';
import { withDefaults } from '../../base/option.js';
import { makeNode, type Transform } from '../../frames/node.js';
import type { Shape } from '../../layout/shape.js';
import type { CodecOptions, Encoded, Encoder } from '../encoder.js';
import { GPX_OPTIONS } from './options.js';

/** In the order of their numbers in a frame. */
const REPRESENTATIONS = ['same-lane', 'high-first', 'residual'] as const;
export const GPX_MODES = ['gpx', ...REPRESENTATIONS] as const;
export type GpxMode = (typeof GPX_MODES)[number];

export interface GpxSettings {
  /** A bit for each representation that may be chosen. */
  candidates: number;
  chunkBytes: number;
  splitBanks: boolean;
  bigEndian: boolean;
}

export interface GpxResult {
  winner: 0 | 1 | 2;
  /** Zero for a representation that was no candidate. */
  scores: number[];
  frameBytes: number;
  modelBytes: number;
  payloadBytes: number;
}

interface GpxFunctions {
  gpxMaxFrameBytes(sourceBytes: number): number;
  gpxEncode(source: Uint8Array, settings: GpxSettings, frame: Uint8Array): GpxResult;
  gpxDecode(frame: Uint8Array, output: Uint8Array): void;
}

export const gpxTransform: Transform = {
  name: 'gpx',
  version: 1,
  decode(body, _inputs, output) {
    addon<GpxFunctions>().gpxDecode(body, output);
  },
};

function isBigEndian(shape: Shape): boolean {
  if (shape.kind === 'words') return shape.bigEndian;
  return 'sample' in shape && shape.sample.bits > 8 && shape.sample.bigEndian;
}

export function gpxSettings(mode: GpxMode, shape: Shape, options: CodecOptions): GpxSettings {
  const { chunkBytes, banks } = withDefaults(GPX_OPTIONS, options);
  return {
    candidates:
      mode === 'gpx' ? (1 << REPRESENTATIONS.length) - 1 : 1 << REPRESENTATIONS.indexOf(mode),
    chunkBytes: chunkBytes as number,
    splitBanks: banks === 'split',
    bigEndian: isBigEndian(shape),
  };
}

let buffer = new Uint8Array(0);

/** Describes the frame that `write` puts at the start of a buffer, which the next call reuses. */
export function gpxEncoded(size: number, write: (frame: Uint8Array) => GpxResult): Encoded {
  const needed = addon<GpxFunctions>().gpxMaxFrameBytes(size);
  if (buffer.length < needed) buffer = new Uint8Array(needed);
  const result = write(buffer);
  return {
    mode: REPRESENTATIONS[result.winner],
    root: makeNode(gpxTransform, size, buffer.subarray(0, result.frameBytes)),
    modelBytes: result.modelBytes,
    payloadBytes: result.payloadBytes,
    scores: REPRESENTATIONS.map((mode, index) => ({
      mode,
      bytes: result.scores[index] ?? 0,
    })).filter(({ bytes }) => bytes > 0),
  };
}

/** `gpx`, which selects, and then one encoder for each representation. They take any bytes. */
export const gpxEncoders: Encoder[] = GPX_MODES.map((mode) => ({
  mode,
  accepts: () => true,
  encode: ({ bytes, shape }, options) =>
    gpxEncoded(bytes.length, (frame) =>
      addon<GpxFunctions>().gpxEncode(bytes, gpxSettings(mode, shape, options), frame),
    ),
}));
