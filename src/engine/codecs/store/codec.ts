import { DATA_KINDS } from '../../layout/data-kinds.js';
import type { Codec } from '../codec.js';
import { storeEncoder, storeTransform } from './encoder.js';

export const storeCodec = {
  modes: {
    store: { description: 'Keeps the bytes as they are, and saves nothing.', kinds: DATA_KINDS },
  },
  transforms: [storeTransform],
  regionsOf: () => [],
  encoders: [storeEncoder],
} satisfies Codec;
