// FreeSurfer's volumes. An `.mgz` is one of these, gzipped.
import { product } from '../layout/box.js';
import { sampleType, type Recogniser } from './reading.js';
import { splitName } from './sidecar.js';
import { readVolume, volumeShape } from './volume.js';
import {
  PLAIN_VOLUME,
  arrayAxes,
  componentAxis,
  geometryOf,
  type Direction,
  type Geometry,
} from './volume-facts.js';

const HEADER_BYTES = 284;
const At = { sizes: 4, type: 20, isPlaced: 28, steps: 30, vectors: 42, centre: 78 } as const;
/** FreeSurfer 8 says in these bits of the version what a volume is for. */
const INTENT_BITS = 0xff_ff00;
const FROM_RAS: Direction = [-1, -1, 1];
const TYPES = new Map([
  [0, sampleType('unsigned', 8)],
  [1, sampleType('signed', 32, true)],
  [3, sampleType('float', 32, true)],
  [4, sampleType('signed', 16, true)],
  [10, sampleType('unsigned', 16, true)],
]);

function geometryIn(head: Buffer, sizes: number[]): Geometry {
  if (head.readInt16BE(At.isPlaced) <= 0) return {};
  const triple = (at: number): number[] =>
    [0, 1, 2].map((index) => head.readFloatBE(at + 4 * index));
  const space = triple(At.steps).map((step, axis) => ({
    size: sizes[axis] ?? 1,
    step,
    vector: triple(At.vectors + 12 * axis),
  }));
  // The header places the middle of the volume, and not its first voxel.
  const origin = triple(At.centre).map((centre, row) =>
    space.reduce(
      (at, { size, step, vector }) => at - ((vector[row] ?? NaN) * step * size) / 2,
      centre,
    ),
  );
  return geometryOf(space, origin, FROM_RAS);
}

/** It has no signature, so its name or its length must agree with its header. */
export const recogniseMgh: Recogniser = (head, probe) => {
  if (head.length < HEADER_BYTES || (head.readInt32BE() & ~INTENT_BITS) !== 1) return undefined;
  const sample = TYPES.get(head.readInt32BE(At.type));
  const sizes = [0, 1, 2, 3].map((axis) => head.readInt32BE(At.sizes + 4 * axis));
  const isNamed = ['mgh', 'mgz'].includes(splitName(probe.name).extension);
  if (!sample || !sizes.every((size) => size > 0)) return undefined;
  if (!isNamed && HEADER_BYTES + (product(sizes) * sample.bits) / 8 !== probe.size)
    return undefined;
  const [columns, rows, ...depths] = sizes;
  return {
    kind: 'volume',
    format: 'MGH',
    read: () =>
      readVolume(probe, {
        offset: HEADER_BYTES,
        shape: volumeShape(sample, columns, rows, 1),
        depths,
        facts: () => ({
          ...PLAIN_VOLUME,
          axes: [componentAxis(1), ...arrayAxes(sizes)],
          ...geometryIn(head, sizes),
        }),
      }),
  };
};
