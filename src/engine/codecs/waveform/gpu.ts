import type { GpuCodec } from '../gpu-codec.js';
import { encodeAllAsIntegers } from '../numbers/convert.js';
import {
  waveformEncoded,
  waveformRequest,
  waveformBuffer,
  waveformTransform,
  type WaveformRequest,
  type WaveformResult,
} from './encoder.js';

export interface WaveformBatchFunctions {
  encodeWaveformBatch(requests: WaveformRequest[]): WaveformResult[];
  decodeWaveformBatch(
    requests: { body: Uint8Array; opaque: Uint8Array; output: Uint8Array }[],
  ): boolean[];
}

export const waveformOnGpu: GpuCodec<WaveformBatchFunctions> = {
  transform: waveformTransform,
  modes: ['waveform'],
  // Half of the work stays on the host, where one thread would do what the whole pool shares.
  automatic: false,

  encode: (native, tiles) =>
    encodeAllAsIntegers(tiles, (blocks) => {
      const requests = blocks.map((block) =>
        waveformRequest(block, waveformBuffer(block.bytes.length)),
      );
      const results = native.encodeWaveformBatch(requests);
      return requests.map(({ source, buffer }, index) =>
        waveformEncoded(
          source.length,
          results[index] as WaveformResult,
          (start, end) => new Uint8Array(buffer.subarray(start, end)),
        ),
      );
    }),

  decode(native, tiles) {
    const recovered = native.decodeWaveformBatch(
      tiles.map(({ body, inputs: [opaque = new Uint8Array()], output }) => ({
        body,
        opaque,
        output,
      })),
    );
    return tiles.map(({ inputs }, index) => inputs.length <= 1 && recovered[index] === true);
  },
};
