import { addon } from '../../base/addon.js';
import { damage } from '../../base/errors.js';
import { makeNode, treeBodyBytes, type Transform } from '../../frames/node.js';
import { sampleTypeCode } from '../../layout/sample-type.js';
import {
  BLOCK_BYTES,
  MAX_CHANNELS,
  unitBytes,
  type RecordingShape,
  type Shape,
} from '../../layout/shape.js';
import type { Block, Encoded, Encoder } from '../encoder.js';
import { encodeAsIntegers, needsConversion } from '../numbers/convert.js';
import { zstdNode } from '../zstd/encoder.js';

export interface WaveformRequest {
  source: Uint8Array;
  sampleType: number;
  /** Twice each channel's samples per record, plus 1 if it is opaque. */
  channels: Uint32Array;
}

export interface WaveformResult {
  opaqueBytes: number;
  bodyBytes: number;
  modelBytes: number;
}

interface WaveformFunctions {
  waveformBuffer(blockBytes: number): number;
  encodeWaveform(request: WaveformRequest, buffer: Uint8Array): WaveformResult;
  decodeWaveform(version: number, body: Uint8Array, opaque: Uint8Array, block: Uint8Array): void;
}

/** Kept between frames, since fresh pages are slow. */
let keptBuffer: Uint8Array | undefined;

/** A step's one input, if it has any opaque channels, holds their bytes. */
export function opaqueIn(inputs: Uint8Array[]): Uint8Array {
  if (inputs.length > 1) throw damage('a waveform frame has more than one input');
  return inputs[0] ?? new Uint8Array();
}

/** See docs/format/waveform.md. */
function transformOfVersion(version: number): Transform {
  return {
    name: 'waveform',
    version,
    decode(body, inputs, output) {
      addon<WaveformFunctions>().decodeWaveform(version, body, opaqueIn(inputs), output);
    },
  };
}

export const waveformTransform = transformOfVersion(2);
/** No longer written. */
export const firstWaveformTransform = transformOfVersion(1);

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

export function waveformRequest({ bytes, shape }: Block): WaveformRequest {
  if (!accepts(shape)) throw new TypeError('The waveform codec takes recordings only');
  return {
    source: bytes,
    sampleType: sampleTypeCode(shape.sample),
    channels: Uint32Array.from(
      shape.channels,
      ({ samples, opaque }) => 2 * samples + Number(opaque),
    ),
  };
}

/** `write` puts the opaque channels in the buffer, and then the body, which lasts until the next call. */
export function waveformEncoded(
  size: number,
  write: (buffer: Uint8Array) => WaveformResult,
): Encoded {
  keptBuffer ??= Buffer.allocUnsafeSlow(addon<WaveformFunctions>().waveformBuffer(BLOCK_BYTES));
  const { opaqueBytes, bodyBytes, modelBytes } = write(keptBuffer);
  const inputs = opaqueBytes > 0 ? [zstdNode(keptBuffer.subarray(0, opaqueBytes))] : [];
  const body = keptBuffer.subarray(opaqueBytes, opaqueBytes + bodyBytes);
  const root = makeNode(waveformTransform, size, body, inputs);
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
    encodeAsIntegers(source, (block) =>
      waveformEncoded(block.bytes.length, (buffer) =>
        addon<WaveformFunctions>().encodeWaveform(waveformRequest(block), buffer),
      ),
    ),
};
