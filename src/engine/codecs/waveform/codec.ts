import type { Codec } from '../codec.js';
import { waveformEncoder, waveformTransform } from './encoder.js';

export const waveformCodec = {
  modes: {
    waveform: {
      description: 'Predicts each sample from earlier ones and from the other channels.',
      method: 'Predicting each channel from its past and its neighbours',
      kinds: ['recording'],
    },
  },
  transforms: [waveformTransform],
  specialty: 'recording',
  encoders: [waveformEncoder],
} satisfies Codec;
