import { addon } from '../../base/addon.js';
import { makeNode, type Transform } from '../../frames/node.js';
import { sampleTypeCode } from '../../layout/sample-type.js';
import { BLOCK_BYTES, unitBytes } from '../../layout/shape.js';
import type { Block, Encoded, Encoder } from '../encoder.js';
import { encodeAsIntegers } from '../numbers/convert.js';

export interface VolumeTile {
  source: Uint8Array;
  sampleType: number;
  columns: number;
  rows: number;
  components: number;
  /** Gets an estimate of each slice's bits. Empty when none is needed. */
  costs: Float64Array;
}

export interface VolumeResult {
  body: Uint8Array;
  modelBytes: number;
}

interface VolumeFunctions {
  encodeVolume(tile: VolumeTile, buffer: Uint8Array): { bodyBytes: number; modelBytes: number };
  decodeVolume(body: Uint8Array, output: Uint8Array): void;
}

/** See docs/format/volume.md. */
export const volumeTransform: Transform = {
  name: 'volume',
  version: 1,
  decode(body, _inputs, output) {
    addon<VolumeFunctions>().decodeVolume(body, output);
  },
};

export function volumeTile({ bytes, shape, cuts }: Block): VolumeTile {
  if (shape.kind !== 'volume') throw new TypeError('The volume codec takes volumes only');
  const sliceBytes = unitBytes(shape);
  const weighed = cuts.length > 1 && cuts.every((cut) => cut % sliceBytes === 0);
  return {
    source: bytes,
    sampleType: sampleTypeCode(shape.sample),
    columns: shape.columns,
    rows: shape.rows,
    components: shape.components,
    costs: new Float64Array(weighed ? bytes.length / sliceBytes : 0),
  };
}

/** Sums the slices' costs between cuts. */
function weighParts({ shape, cuts }: Block, costs: Float64Array): number[] {
  const sliceBytes = unitBytes(shape);
  return cuts.map((end, index) =>
    costs
      .subarray((cuts[index - 1] ?? 0) / sliceBytes, end / sliceBytes)
      .reduce((sum, cost) => sum + cost, 0),
  );
}

/** Describes what an addon made of a block's tile. */
export function volumeEncoded(
  block: Block,
  { costs }: VolumeTile,
  { body, modelBytes }: VolumeResult,
): Encoded {
  return {
    mode: 'volume',
    root: makeNode(volumeTransform, block.bytes.length, body),
    modelBytes,
    payloadBytes: body.length - modelBytes,
    weights: costs.length > 0 ? weighParts(block, costs) : undefined,
    scores: [{ mode: 'volume', bytes: body.length }],
  };
}

let keptBuffer: Buffer | undefined;

export const volumeEncoder: Encoder = {
  mode: 'volume',
  accepts: (shape) => shape.kind === 'volume' && shape.sample.encoding !== 'packed-212',
  encode: (source) =>
    encodeAsIntegers(source, (block) => {
      const tile = volumeTile(block);
      const buffer = (keptBuffer ??= Buffer.allocUnsafeSlow(2 * BLOCK_BYTES));
      const { bodyBytes, modelBytes } = addon<VolumeFunctions>().encodeVolume(tile, buffer);
      return volumeEncoded(block, tile, { body: buffer.subarray(0, bodyBytes), modelBytes });
    }),
};
