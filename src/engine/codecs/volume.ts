import { unitBytes } from '../layout/shape.js';
import { addon } from './addon.js';
import type { Encoder } from './encoder.js';
import { makeNode, type Transform } from './node.js';
import { sampleTypeCode } from './sample-type.js';

interface VolumeFunctions {
  /** Cuts `source` into as many equal parts as `costs` has places, and estimates each one's bits. */
  encodeVolume(
    source: Uint8Array,
    sampleType: number,
    columns: number,
    rows: number,
    components: number,
    costs: Float64Array,
  ): { body: Uint8Array; modelBytes: number; payloadBytes: number };
  decodeVolume(body: Uint8Array, output: Uint8Array): void;
}

export const volumeTransform: Transform = {
  name: 'volume',
  version: 1,
  decode(body, _inputs, output) {
    addon<VolumeFunctions>().decodeVolume(body, output);
  },
};

/** Sums the slices' costs between cuts. */
function weighParts(sliceCosts: Float64Array, sliceBytes: number, cuts: number[]): number[] {
  return cuts.map((end, index) =>
    sliceCosts
      .subarray((cuts[index - 1] ?? 0) / sliceBytes, end / sliceBytes)
      .reduce((sum, cost) => sum + cost, 0),
  );
}

export const volumeEncoder: Encoder = {
  mode: 'volume',
  accepts: (shape) => shape.kind === 'volume' && shape.sample.encoding !== 'packed-212',
  encode({ bytes, shape, cuts }) {
    if (shape.kind !== 'volume') throw new TypeError(`The volume codec cannot take ${shape.kind}`);
    const sliceBytes = unitBytes(shape);
    const weighed = cuts.length > 1 && cuts.every((cut) => cut % sliceBytes === 0);
    const sliceCosts = new Float64Array(weighed ? bytes.length / sliceBytes : 0);
    const { body, modelBytes, payloadBytes } = addon<VolumeFunctions>().encodeVolume(
      bytes,
      sampleTypeCode(shape.sample),
      shape.columns,
      shape.rows,
      shape.components,
      sliceCosts,
    );
    return {
      mode: 'volume',
      root: makeNode(volumeTransform, bytes.length, body),
      modelBytes,
      payloadBytes,
      weights: weighed ? weighParts(sliceCosts, sliceBytes, cuts) : undefined,
      scores: [{ mode: 'volume', bytes: body.length }],
    };
  },
};
