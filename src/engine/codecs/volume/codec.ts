import type { Codec } from '../codec.js';
import { volumeEncoder, volumeTransform } from './encoder.js';

export const volumeCodec = {
  modes: {
    volume: {
      description: 'Predicts each voxel from its neighbours and from the slice before.',
      method: 'Predicting each voxel from its neighbours',
      kinds: ['volume'],
    },
  },
  transforms: [volumeTransform],
  specialty: 'volume',
  encoders: [volumeEncoder],
} satisfies Codec;
