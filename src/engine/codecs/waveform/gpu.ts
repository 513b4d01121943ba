import { addon } from '../../base/addon.js';
import type { GpuCodec, Place } from '../gpu-codec.js';
import {
  opaqueIn,
  waveformEncoded,
  waveformRequest,
  waveformTransform,
  type WaveformRequest,
  type WaveformResult,
} from './encoder.js';

interface SlotFunctions {
  stageWaveformEncoding(request: WaveformRequest, space: Place): number;
  finishWaveformEncoding(slot: Place, buffer: Uint8Array): WaveformResult;
  stageWaveformDecoding(body: Uint8Array, size: number, space: Place): number;
  finishWaveformDecoding(slot: Place, opaque: Uint8Array, block: Uint8Array): void;
}

const native = addon<SlotFunctions>;

export const waveformOnGpu: GpuCodec = {
  transform: waveformTransform,
  modes: ['waveform'],
  takesIntegers: true,
  stageEncoding: (block, space) => native().stageWaveformEncoding(waveformRequest(block), space),
  finishEncoding: ({ length }, slot) =>
    waveformEncoded(length, (buffer) => native().finishWaveformEncoding(slot, buffer)),
  stageDecoding: ({ body, size }, space) => native().stageWaveformDecoding(body, size, space),
  finishDecoding: (slot, inputs, output) =>
    native().finishWaveformDecoding(slot, opaqueIn(inputs), output),
};
