import { BYTES, wordsOf } from '../../layout/shape.js';
import type { Codec, ModeInfo } from '../codec.js';
import { gpxEncoders, gpxTransform } from './encoder.js';
import { gpxOnGpu } from './gpu.js';
import { GPX_OPTIONS } from './options.js';

const kinds = ['recording', 'volume', 'other'] as const;

const representation = (name: string, description: string): Omit<ModeInfo, 'selects'> => ({
  description,
  method: `GPX's ${name} model of 16-bit words`,
  kinds,
});

export const gpxCodec = {
  modes: {
    gpx: {
      description: 'Scores same-lane, high-first and residual, and takes the smallest.',
      kinds,
      selects: true,
    },
    'same-lane': representation(
      'same-lane',
      'Codes each byte of a 16-bit sample given the same byte of the one before.',
    ),
    'high-first': representation(
      'high-first',
      'Codes the high byte of a 16-bit sample, then the low byte given the high.',
    ),
    residual: representation(
      'residual',
      'Codes the difference between each 16-bit sample and the one before.',
    ),
  },
  options: GPX_OPTIONS,
  transforms: [gpxTransform],
  regionsOf(regions, fileBytes) {
    const samples = regions.length > 0 ? regions : [{ offset: 0, length: fileBytes, shape: BYTES }];
    return samples.map((region) =>
      region.shape.kind === 'chunks' ? region : { ...region, shape: wordsOf(region.shape) },
    );
  },
  encoders: gpxEncoders,
  gpu: gpxOnGpu,
} satisfies Codec;
