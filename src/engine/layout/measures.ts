import { addon } from '../base/addon.js';

/** Something that comes back every `period` bytes, and one of its places. */
export interface Recurrence {
  period: number;
  place: number;
}

/** Samples that start with a record, the runs of a record's channels, and the lag between a channel's samples. */
interface KnownSamples {
  reference: Float64Array;
  runs: Uint32Array;
  lag: number;
}

/** Documented in native/layout/. */
interface LayoutMeasures {
  signalUnit(bytes: Uint8Array, typeCode: number, lag: number): number;
  readSignal(bytes: Uint8Array, typeCode: number, unit: number, signal: Float64Array): void;
  findJumps(signal: Float64Array, channels: number): Uint32Array;
  commonDistances(jumps: Uint32Array, length: number, channels: number): Uint32Array;
  findBoundaries(signal: Float64Array, period: number): Uint32Array;
  resumptionBits(signal: Float64Array, ends: Uint32Array, gap: number): number;
  findRecurrences(bytes: Uint8Array, shortest: number, wordBytes: number): Recurrence[];
  locateStamp(
    bytes: Uint8Array,
    period: number,
    place: number,
    frameBytes: number,
  ): { start: number; length: number };
  headerLength(known: KnownSamples, signal: Float64Array, column: number): number;
  trailerLength(known: KnownSamples, signal: Float64Array, column: number): number;
  repeatedShare(block: Uint8Array): number;
}

export function measures(): LayoutMeasures {
  return addon<LayoutMeasures>();
}
