// Blocks that are about as much work to code as real ones, for timing a machine.
import type { SampleType, Shape } from '../layout/shape.js';
import { Random } from './random.js';

const INT16: SampleType = { encoding: 'signed', bits: 16, bigEndian: false };
const CHANNELS = 64;
const SLICES = 16;

export interface SampleBlock {
  bytes: Uint8Array;
  shape: Shape;
}

/** Channels that wander, each much like the one before. */
export function recordingBlock(mostBytes: number): SampleBlock {
  const random = new Random(1);
  const samples = new Int16Array(Math.floor(mostBytes / 2 / CHANNELS) * CHANNELS);
  const [levels, slopes] = [new Float64Array(CHANNELS), new Float64Array(CHANNELS)];
  let push = 0;
  for (let at = 0; at < samples.length; at++) {
    const channel = at % CHANNELS;
    push = 0.8 * push + 6 * random.normal();
    const slope = (slopes[channel] = 0.7 * (slopes[channel] ?? 0) + push);
    samples[at] = levels[channel] = 0.99 * (levels[channel] ?? 0) + slope;
  }
  const channels = Array.from({ length: CHANNELS }, () => ({ samples: 1, opaque: false }));
  return {
    bytes: new Uint8Array(samples.buffer),
    shape: { kind: 'recording', sample: INT16, channels },
  };
}

/** Square slices of a smooth body, with a scanner's noise. */
export function volumeBlock(mostBytes: number): SampleBlock {
  const random = new Random(2);
  const side = Math.floor(Math.sqrt(mostBytes / 2 / SLICES));
  const samples = new Int16Array(side * side * SLICES);
  let noise = 0;
  for (let at = 0; at < samples.length; at++) {
    const [x, y, z] = [at % side, Math.floor(at / side) % side, Math.floor(at / side / side)];
    noise = 0.6 * noise + 10 * random.normal();
    samples[at] = 500 * Math.sin((x + z) / 40) * Math.cos(y / 55) + noise;
  }
  return {
    bytes: new Uint8Array(samples.buffer),
    shape: { kind: 'volume', sample: INT16, columns: side, rows: side, components: 1 },
  };
}
