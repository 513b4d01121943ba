import type { Encoder } from './encoder.js';
import { gpxEncoders, gpxTransform } from './gpx.js';
import { GRAMMAR_TRANSFORMS } from './grammar/transforms.js';
import type { Transform } from './node.js';
import { storeEncoder, storeTransform } from './store.js';
import { waveformEncoder, waveformTransform } from './waveform.js';
import { volumeEncoder, volumeTransform } from './volume.js';
import { zstdEncoder, zstdTransform } from './zstd.js';

/** Every step that a frame can name. */
export const TRANSFORMS: readonly Transform[] = [
  // A released transform stays here for good.
  storeTransform,
  zstdTransform,
  gpxTransform,
  ...GRAMMAR_TRANSFORMS,
  waveformTransform,
  volumeTransform,
];

/** The encoders of independent blocks. `auto` tries the first that accepts a block's shape. */
export const ENCODERS: readonly Encoder[] = [
  // Specialists first.
  waveformEncoder,
  volumeEncoder,
  zstdEncoder,
  ...gpxEncoders,
  storeEncoder,
];
