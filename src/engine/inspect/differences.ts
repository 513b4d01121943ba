import { endianness } from 'node:os';
import { sampleValues, samplesOf, type Samples } from '../layout/sample-values.js';

export interface Differences {
  /** Original minus restored. Exactly the samples whose stored bits differ have other than zero. */
  values: Float64Array;
  differing: number;
}

/** Numbers in the form that the addon takes. */
export function asSamples(values: Float64Array): Samples {
  const type = { encoding: 'float', bits: 64, bigEndian: endianness() === 'BE' } as const;
  return samplesOf(new Uint8Array(values.buffer), type);
}

/** Compares the first `count` samples. It returns nothing when all the bytes are the same. */
export function subtract(
  original: Samples,
  restored: Samples,
  count: number,
): Differences | undefined {
  if (Buffer.compare(original.bytes, restored.bytes) === 0) return undefined;
  const values = new Float64Array(count);
  const differing = sampleValues().subtractSamples(original, restored, values);
  return { values, differing };
}
