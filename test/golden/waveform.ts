// Version 2 of the transform `waveform`.
import { packing, type Recipe } from './packing.js';
import { recordings, signal, type Samples } from './samples.js';

const [CHANNELS, SAMPLES, BURST_SAMPLES] = [7, 20_000, 1500];

/**
 * Adds a tile of three streams, which is silent for most of the time to keep it small. The second
 * stream is empty, and the channels of the third follow those of the first.
 */
function withSeveralStreams(): Samples {
  const burst = signal(BURST_SAMPLES, CHANNELS, 1);
  const samples = Int32Array.from({ length: CHANNELS * SAMPLES }, (_, at) =>
    [2, 3].includes(at % CHANNELS) ? 5 : (burst[at] ?? 0),
  );
  const { files, layouts } = recordings();
  return {
    files: { ...files, 'streams.raw': Buffer.from(samples.buffer) },
    layouts: { ...layouts, 'streams.raw': `int32,channels=${CHANNELS}` },
  };
}

export const WAVEFORM_ARCHIVES: Record<string, Recipe> = {
  'waveform-2': packing(withSeveralStreams, { mode: 'waveform', parity: 0 }),
};
