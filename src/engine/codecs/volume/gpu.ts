import { addon } from '../../base/addon.js';
import type { GpuCodec, Place } from '../gpu-codec.js';
import {
  nativeShape,
  volumeEncoded,
  volumeTransform,
  weighedSlices,
  type NativeShape,
  type VolumeResult,
} from './encoder.js';

interface SlotFunctions {
  stageVolumeEncoding(shape: NativeShape, source: Uint8Array, slices: number, space: Place): number;
  finishVolumeEncoding(slot: Place, costs: Float64Array, buffer: Uint8Array): VolumeResult;
  stageVolumeDecoding(body: Uint8Array, size: number, space: Place): number;
  finishVolumeDecoding(slot: Place, output: Uint8Array): void;
}

const native = addon<SlotFunctions>;

export const volumeOnGpu: GpuCodec = {
  transform: volumeTransform,
  modes: ['volume'],
  takesIntegers: true,
  stageEncoding({ bytes, shape, cuts }, space) {
    const slices = weighedSlices({ length: bytes.length, shape, cuts });
    return native().stageVolumeEncoding(nativeShape(shape), bytes, slices, space);
  },
  finishEncoding: (block, slot) =>
    volumeEncoded(block, (costs, buffer) => native().finishVolumeEncoding(slot, costs, buffer)),
  stageDecoding: ({ body, size }, space) => native().stageVolumeDecoding(body, size, space),
  finishDecoding: (slot, _inputs, output) => native().finishVolumeDecoding(slot, output),
};
