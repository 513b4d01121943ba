import { addon } from '../../base/addon.js';
import { damage } from '../../base/errors.js';
import { makeNode, treeBodyBytes, type Transform } from '../../frames/node.js';
import { sampleTypeCode } from '../../layout/sample-type.js';
import { BLOCK_BYTES, unitBytes, type RecordingShape, type Shape } from '../../layout/shape.js';
import type { Block, Encoded, Encoder } from '../encoder.js';
import { encodeAsIntegers, needsConversion } from '../numbers/convert.js';
import { zstdNode } from '../zstd/encoder.js';

export interface WaveformRequest {
  source: Uint8Array;
  sampleType: number;
  /** Twice each channel's samples per record, plus 1 if it is opaque. */
  channels: Uint32Array;
  /** Gets the opaque channels, and then the body. */
  buffer: Uint8Array;
}

export interface WaveformResult {
  opaqueBytes: number;
  bodyBytes: number;
  modelBytes: number;
}

interface WaveformFunctions {
  waveformBuffer(blockBytes: number): number;
  encodeWaveform(request: WaveformRequest): WaveformResult;
  decodeWaveform(body: Uint8Array, opaque: Uint8Array, block: Uint8Array): void;
}

const MAX_CHANNELS = 16384;

/** Kept between frames, since fresh pages are slow. */
let keptBuffer: Uint8Array | undefined;

/** Its one input, if it has any opaque channels, holds their bytes. See docs/format/waveform.md. */
export const waveformTransform: Transform = {
  name: 'waveform',
  version: 1,
  decode(body, inputs, output) {
    if (inputs.length > 1) throw damage('a waveform frame has more than one input');
    addon<WaveformFunctions>().decodeWaveform(body, inputs[0] ?? new Uint8Array(), output);
  },
};

function accepts(shape: Shape): shape is RecordingShape {
  if (shape.kind !== 'recording') return false;
  const { sample, channels } = shape;
  return (
    channels.length <= MAX_CHANNELS &&
    unitBytes(shape) <= BLOCK_BYTES &&
    channels.some(({ samples, opaque }) => samples > 0 && !opaque) &&
    !(
      (sample.encoding === 'packed-212' || needsConversion(sample)) &&
      channels.some(({ opaque }) => opaque)
    )
  );
}

export function waveformBuffer(blockBytes: number): Uint8Array {
  return Buffer.allocUnsafeSlow(addon<WaveformFunctions>().waveformBuffer(blockBytes));
}

export function waveformRequest({ bytes, shape }: Block, buffer: Uint8Array): WaveformRequest {
  if (!accepts(shape)) throw new TypeError('The waveform codec takes recordings only');
  return {
    source: bytes,
    sampleType: sampleTypeCode(shape.sample),
    channels: Uint32Array.from(
      shape.channels,
      ({ samples, opaque }) => 2 * samples + Number(opaque),
    ),
    buffer,
  };
}

/** `take` gives a range of the request's buffer: a view of it, or a copy. */
export function waveformEncoded(
  size: number,
  { opaqueBytes, bodyBytes, modelBytes }: WaveformResult,
  take: (start: number, end: number) => Uint8Array,
): Encoded {
  const inputs = opaqueBytes > 0 ? [zstdNode(take(0, opaqueBytes))] : [];
  const root = makeNode(
    waveformTransform,
    size,
    take(opaqueBytes, opaqueBytes + bodyBytes),
    inputs,
  );
  const total = treeBodyBytes(root);
  return {
    mode: 'waveform',
    root,
    modelBytes,
    payloadBytes: total - modelBytes,
    scores: [{ mode: 'waveform', bytes: total }],
  };
}

export const waveformEncoder: Encoder = {
  mode: 'waveform',
  accepts,
  encode: (source) =>
    encodeAsIntegers(source, (block) => {
      const buffer = (keptBuffer ??= waveformBuffer(BLOCK_BYTES));
      const result = addon<WaveformFunctions>().encodeWaveform(waveformRequest(block, buffer));
      return waveformEncoded(block.bytes.length, result, (start, end) =>
        buffer.subarray(start, end),
      );
    }),
};
