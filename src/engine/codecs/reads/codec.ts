import type { Codec } from '../codec.js';
import { readsEncoder, readsTransform } from './encoder.js';

export const readsCodec = {
  modes: {
    reads: {
      description:
        'Codes the names, bases and qualities of sequencing reads, each with its own model.',
      method: 'Modelling the names, bases and qualities of reads',
      kinds: ['genome'],
    },
  },
  transforms: [readsTransform],
  specialty: 'reads',
  encoders: [readsEncoder],
} satisfies Codec;
