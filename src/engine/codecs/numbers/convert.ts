// A step in front of the waveform and volume codecs, for samples that are better coded as integers.
import { makeNode } from '../../frames/node.js';
import { sampleTypeCode } from '../../layout/sample-type.js';
import {
  unitBytes,
  type RecordingShape,
  type SampleType,
  type VolumeShape,
} from '../../layout/shape.js';
import type { Block, Encoded } from '../encoder.js';
import { numbersAddon, numbersBody, numbersTransform, type Groups } from './transform.js';

/** A smaller group cannot pay for a map of its own. */
const LEAST_GROUP_SAMPLES = 256;

export interface Converted {
  /** What the codec is to code. */
  block: Block;
  /** The step that gives the original block, if that is another. */
  conversion?: { size: number; body: Uint8Array };
}

/** Whether the codecs take such samples only through this step. */
export function needsConversion({ encoding, bits }: SampleType): boolean {
  return bits === (encoding === 'float' ? 16 : 64);
}

/** Each channel may have its own range or gain, and each slice its own gain. */
function groupsIn(shape: RecordingShape | VolumeShape, samples: number): Groups {
  const unit = (8 * unitBytes(shape)) / shape.sample.bits;
  let groups: Groups = [samples, 1];
  if (shape.kind === 'volume') {
    if (shape.sample.encoding === 'float') groups = [unit, samples / unit];
  } else {
    const { length } = shape.channels;
    if (shape.channels.every((one) => one.samples * length === unit))
      groups = [unit / length, length];
  }
  return samples >= LEAST_GROUP_SAMPLES * groups[1] ? groups : [samples, 1];
}

export function asIntegers(block: Block): Converted {
  const { bytes, shape, cuts } = block;
  const unchanged: Converted = { block };
  if (shape.kind !== 'volume' && shape.kind !== 'recording') return unchanged;
  const { sample } = shape;
  const hasOpaque = shape.kind === 'recording' && shape.channels.some(({ opaque }) => opaque);
  if (hasOpaque || (sample.encoding !== 'float' && sample.bits !== 64)) return unchanged;

  const integer: SampleType = {
    encoding: 'signed',
    bits: sample.bits === 16 ? 16 : 32,
    bigEndian: false,
  };
  const narrowed = (length: number): number => (length * integer.bits) / sample.bits;
  const integers = Buffer.allocUnsafeSlow(narrowed(bytes.length));
  const groups = groupsIn(shape, (8 * bytes.length) / sample.bits);
  const typeCode = sampleTypeCode(sample);
  const side = numbersAddon().splitNumbers(
    typeCode,
    ...groups,
    shape.kind === 'volume',
    bytes,
    integers,
  );
  const body = side && numbersBody([typeCode, ...groups], side);
  if (!body || body.length >= (side.bytesOtherwise ?? Infinity)) return unchanged;

  return {
    block: { bytes: integers, shape: { ...shape, sample: integer }, cuts: cuts.map(narrowed) },
    conversion: { size: bytes.length, body },
  };
}

/** Turns the codec's result into that of the original block. */
export function withConversion(encoded: Encoded, conversion: Converted['conversion']): Encoded {
  if (!conversion) return encoded;
  const { size, body } = conversion;
  return {
    ...encoded,
    root: makeNode(numbersTransform, size, body, [encoded.root]),
    payloadBytes: encoded.payloadBytes + body.length,
    scores: encoded.scores?.map((score) => ({ ...score, bytes: score.bytes + body.length })),
  };
}

export function encodeAsIntegers(source: Block, encode: (block: Block) => Encoded): Encoded {
  const { block, conversion } = asIntegers(source);
  return withConversion(encode(block), conversion);
}
