import { addon } from '../../base/addon.js';
import { makeNode, type Transform } from '../../frames/node.js';
import { sampleTypeCode } from '../../layout/sample-type.js';
import { BLOCK_BYTES, unitBytes, type Shape } from '../../layout/shape.js';
import type { Encoded, Encoder } from '../encoder.js';
import type { BlockOutline } from '../gpu-codec.js';
import { encodeAsIntegers } from '../numbers/convert.js';

export interface NativeShape {
  sampleType: number;
  columns: number;
  rows: number;
  components: number;
}

export interface VolumeResult {
  bodyBytes: number;
  modelBytes: number;
}

interface VolumeFunctions {
  encodeVolume(
    shape: NativeShape,
    source: Uint8Array,
    costs: Float64Array,
    buffer: Uint8Array,
  ): VolumeResult;
  decodeVolume(body: Uint8Array, output: Uint8Array, version: number): void;
}

/** See docs/format/volume.md. */
function transformAt(version: number): Transform {
  return {
    name: 'volume',
    version,
    decode(body, _inputs, output) {
      addon<VolumeFunctions>().decodeVolume(body, output, version);
    },
  };
}

export const volumeTransform = transformAt(2);
export const volumeTransforms = [transformAt(1), volumeTransform];

export function nativeShape(shape: Shape): NativeShape {
  if (shape.kind !== 'volume') throw new TypeError('The volume codec takes volumes only');
  const { sample, columns, rows, components } = shape;
  return { sampleType: sampleTypeCode(sample), columns, rows, components };
}

/** How many slices need an estimate of their bits, to share the block out among its files. */
export function weighedSlices({ length, shape, cuts }: BlockOutline): number {
  const sliceBytes = unitBytes(shape);
  return cuts.length > 1 && cuts.every((cut) => cut % sliceBytes === 0) ? length / sliceBytes : 0;
}

/** Sums the slices' costs between cuts. */
function weighParts({ shape, cuts }: BlockOutline, costs: Float64Array): number[] {
  const sliceBytes = unitBytes(shape);
  return cuts.map((end, index) =>
    costs
      .subarray((cuts[index - 1] ?? 0) / sliceBytes, end / sliceBytes)
      .reduce((sum, cost) => sum + cost, 0),
  );
}

let keptBuffer: Buffer | undefined;

/** Has `write` fill in the slices' costs and the body, which lasts until this thread's next. */
export function volumeEncoded(
  block: BlockOutline,
  write: (costs: Float64Array, buffer: Uint8Array) => VolumeResult,
): Encoded {
  const costs = new Float64Array(weighedSlices(block));
  const buffer = (keptBuffer ??= Buffer.allocUnsafeSlow(2 * BLOCK_BYTES));
  const { bodyBytes, modelBytes } = write(costs, buffer);
  const body = buffer.subarray(0, bodyBytes);
  return {
    mode: 'volume',
    root: makeNode(volumeTransform, block.length, body),
    modelBytes,
    payloadBytes: body.length - modelBytes,
    weights: costs.length > 0 ? weighParts(block, costs) : undefined,
    scores: [{ mode: 'volume', bytes: body.length }],
  };
}

export const volumeEncoder: Encoder = {
  mode: 'volume',
  accepts: (shape) => shape.kind === 'volume' && shape.sample.encoding !== 'packed-212',
  encode: (source) =>
    encodeAsIntegers(source, ({ bytes, shape, cuts }) =>
      volumeEncoded({ length: bytes.length, shape, cuts }, (costs, buffer) =>
        addon<VolumeFunctions>().encodeVolume(nativeShape(shape), bytes, costs, buffer),
      ),
    ),
};
