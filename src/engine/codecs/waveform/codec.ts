import type { Codec } from '../codec.js';
import { firstWaveformTransform, waveformEncoder, waveformTransform } from './encoder.js';
import { waveformOnGpu } from './gpu.js';

export const waveformCodec = {
  modes: {
    waveform: {
      description: 'Predicts each sample from earlier ones and from the other channels.',
      method: 'Predicting each channel from its past and its neighbours',
      kinds: ['recording'],
    },
  },
  transforms: [firstWaveformTransform, waveformTransform],
  specialty: 'recording',
  encoders: [waveformEncoder],
  gpu: waveformOnGpu,
} satisfies Codec;
