import { addon } from '../base/addon.js';
import { sampleTypeCode } from './sample-type.js';
import type { SampleType } from './shape.js';

export interface Samples {
  bytes: Uint8Array;
  typeCode: number;
}

/** `count` samples from `first` on. They come in runs of `run`, which start `stride` apart. */
export interface SampleWalk {
  first: number;
  count: number;
  run: number;
  stride: number;
}

/** Where the samples of a walk go: the nth to `first + n * step`, rounded down. */
interface Placing {
  first: number;
  step: number;
}

export interface LinearScale {
  slope: number;
  intercept: number;
}

/** Documented in native/samples/. */
interface SampleValueFunctions {
  measureLags(bytes: Uint8Array, costs: Uint32Array): void;
  cheapestLag(costs: Uint32Array, stepBytes: number): number;
  shortestDip(costs: Uint32Array, stepBytes: number): number;
  predictionBits(samples: Samples, lag: number, probes?: number): number;
  foldTrace(
    samples: Samples,
    walk: SampleWalk,
    scale: LinearScale,
    placing: Placing,
    least: Float32Array,
    greatest: Float32Array,
  ): void;
  subtractSamples(a: Samples, b: Samples, differences: Float64Array): number;
}

export function sampleValues(): SampleValueFunctions {
  return addon<SampleValueFunctions>();
}

export function samplesOf(bytes: Uint8Array, type: SampleType): Samples {
  return { bytes, typeCode: sampleTypeCode(type) };
}
