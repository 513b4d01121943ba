import { addon } from '../../base/addon.js';
import type { GpuCodec, GpuDecodeTile } from '../gpu-codec.js';
import {
  GPX_MODES,
  gpxEncoded,
  gpxSettings,
  gpxTransform,
  type GpxFunctions,
  type GpxMode,
  type GpxResult,
  type GpxSettings,
} from './encoder.js';

export interface GpxBatchFunctions {
  gpxEncodeBatch(
    tiles: { source: Uint8Array; settings: GpxSettings; frame: Uint8Array }[],
  ): GpxResult[];
  gpxDecodeBatch(tiles: GpuDecodeTile[]): boolean[];
}

export const gpxOnGpu: GpuCodec<GpxBatchFunctions> = {
  transform: gpxTransform,
  modes: GPX_MODES,
  automatic: true,

  encode(native, tiles) {
    const requests = tiles.map(({ block, mode, options }) => ({
      block,
      source: block.bytes,
      settings: gpxSettings(mode as GpxMode, block.shape, options),
      frame: new Uint8Array(addon<GpxFunctions>().gpxMaxFrameBytes(block.bytes.length)),
    }));
    const results = native.gpxEncodeBatch(requests);
    return requests.map(({ block, frame }, index) => {
      const result = results[index] as GpxResult;
      return gpxEncoded(block, result, frame.slice(0, result.frameBytes));
    });
  },

  decode: (native, tiles) => native.gpxDecodeBatch(tiles),
};
