import type { Transform } from '../frames/node.js';
import type { Encoder } from './encoder.js';
import type { GpuCodec } from './gpu-codec.js';
import { gpxEncoders, gpxTransform } from './gpx/encoder.js';
import { gpxOnGpu } from './gpx/gpu.js';
import { GRAMMAR_TRANSFORMS } from './grammar/transforms.js';
import { storeEncoder, storeTransform } from './store/encoder.js';
import { volumeEncoder, volumeTransform } from './volume/encoder.js';
import { volumeOnGpu } from './volume/gpu.js';
import { waveformEncoder, waveformTransform } from './waveform/encoder.js';
import { waveformOnGpu } from './waveform/gpu.js';
import { zstdEncoder, zstdTransform } from './zstd/encoder.js';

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

/** The encoders made for one shape, which `auto` tries first. */
export const SPECIALISTS: readonly Encoder[] = [waveformEncoder, volumeEncoder];

/** Every encoder of independent blocks. */
export const ENCODERS: readonly Encoder[] = [
  ...SPECIALISTS,
  zstdEncoder,
  ...gpxEncoders,
  storeEncoder,
];

/** The codecs that have CUDA kernels. */
export const GPU_CODECS: readonly GpuCodec[] = [gpxOnGpu, volumeOnGpu, waveformOnGpu];
