import { addon } from '../../base/addon.js';
import type { GpuCodec, Place } from '../gpu-codec.js';
import {
  GPX_MODES,
  gpxEncoded,
  gpxSettings,
  gpxTransform,
  type GpxMode,
  type GpxResult,
  type GpxSettings,
} from './encoder.js';

interface SlotFunctions {
  gpxStageEncoding(source: Uint8Array, settings: GpxSettings, space: Place): number;
  gpxFinishEncoding(slot: Place, frame: Uint8Array): GpxResult;
  gpxStageDecoding(body: Uint8Array, size: number, space: Place): number;
  gpxFinishDecoding(slot: Place, output: Uint8Array): void;
}

const native = addon<SlotFunctions>;

export const gpxOnGpu: GpuCodec = {
  transform: gpxTransform,
  modes: GPX_MODES,
  stageEncoding: ({ bytes, shape }, space, mode, options) =>
    native().gpxStageEncoding(bytes, gpxSettings(mode as GpxMode, shape, options), space),
  finishEncoding: ({ length }, slot) =>
    gpxEncoded(length, (frame) => native().gpxFinishEncoding(slot, frame)),
  stageDecoding: ({ body, size }, space) => native().gpxStageDecoding(body, size, space),
  finishDecoding: (slot, _inputs, output) => native().gpxFinishDecoding(slot, output),
};
