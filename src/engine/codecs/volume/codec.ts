import type { Codec } from '../codec.js';
import { volumeEncoder, volumeTransforms } from './encoder.js';
import { volumeOnGpu } from './gpu.js';

export const volumeCodec = {
  modes: {
    volume: {
      description: 'Predicts each voxel from its neighbours and from the slice before.',
      method: 'Predicting each voxel from its neighbours',
      kinds: ['volume'],
    },
  },
  transforms: volumeTransforms,
  specialty: 'volume',
  encoders: [volumeEncoder],
  gpu: volumeOnGpu,
} satisfies Codec;
