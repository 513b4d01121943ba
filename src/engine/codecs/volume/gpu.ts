import type { GpuCodec, GpuDecodeTile } from '../gpu-codec.js';
import { encodeAllAsIntegers } from '../numbers/convert.js';
import {
  volumeEncoded,
  volumeTile,
  volumeTransform,
  type VolumeResult,
  type VolumeTile,
} from './encoder.js';

export interface VolumeBatchFunctions {
  encodeVolumeBatch(tiles: VolumeTile[]): VolumeResult[];
  decodeVolumeBatch(tiles: GpuDecodeTile[]): boolean[];
}

export const volumeOnGpu: GpuCodec<VolumeBatchFunctions> = {
  transform: volumeTransform,
  modes: ['volume'],
  // A block's stream keeps only one warp busy, so a GPU cannot be assumed to beat the CPU.
  automatic: false,

  encode: (native, tiles) =>
    encodeAllAsIntegers(tiles, (blocks) => {
      const requests = blocks.map((block) => ({ block, tile: volumeTile(block) }));
      const results = native.encodeVolumeBatch(requests.map(({ tile }) => tile));
      return requests.map(({ block, tile }, index) =>
        volumeEncoded(block, tile, results[index] as VolumeResult),
      );
    }),

  decode: (native, tiles) => native.decodeVolumeBatch(tiles),
};
