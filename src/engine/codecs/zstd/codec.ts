import { DATA_KINDS } from '../../layout/data-kinds.js';
import type { Codec } from '../codec.js';
import { brotliTransform } from './brotli.js';
import { zstdEncoder, zstdTransform } from './encoder.js';

export const zstdCodec = {
  modes: {
    zstd: {
      description: 'Zstandard, a general compressor that knows nothing of the data.',
      method: 'Zstandard',
      kinds: DATA_KINDS,
    },
  },
  transforms: [zstdTransform, brotliTransform],
  regionsOf: () => [],
  encoders: [zstdEncoder],
} satisfies Codec;
