import { samplesOf, sampleValues, type Samples } from '../codecs/sample-values.js';
import { endianness } from 'node:os';

export interface Differences {
  /** Original minus restored. Exactly the samples whose stored bits differ have other than zero. */
  values: Float64Array;
  /** The same values, for the addon. */
  samples: Samples;
  differing: number;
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
  const type = { encoding: 'float', bits: 64, bigEndian: endianness() === 'BE' } as const;
  return { values, samples: samplesOf(new Uint8Array(values.buffer), type), differing };
}
