import { damage } from '../errors.js';
import { BLOCK_BYTES, unitBytes, type RecordingShape, type Shape } from '../layout/shape.js';
import { addon } from './addon.js';
import type { Encoder } from './encoder.js';
import { makeNode, treeBodyBytes, type Transform } from './node.js';
import { sampleTypeCode } from './sample-type.js';
import { zstdNode } from './zstd.js';

interface WaveformFunctions {
  /** The room that any block's frame fits in. */
  waveformRoom(): number;
  /** Writes the opaque channels and then the body into `room`. */
  encodeWaveform(
    block: Uint8Array,
    sampleType: number,
    channels: Uint32Array,
    room: Uint8Array,
  ): { opaqueBytes: number; bodyBytes: number; modelBytes: number };
  decodeWaveform(body: Uint8Array, opaque: Uint8Array, block: Uint8Array): void;
}

const MAX_CHANNELS = 16384;

/** Kept between frames, since fresh pages are slow. */
let room: Uint8Array | undefined;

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
    !(sample.encoding === 'packed-212' && channels.some(({ opaque }) => opaque))
  );
}

export const waveformEncoder: Encoder = {
  mode: 'waveform',
  accepts,
  encode({ bytes, shape }) {
    if (!accepts(shape)) throw new TypeError('The waveform codec takes recordings only');
    const native = addon<WaveformFunctions>();
    room ??= Buffer.allocUnsafeSlow(native.waveformRoom());
    const { opaqueBytes, bodyBytes, modelBytes } = native.encodeWaveform(
      bytes,
      sampleTypeCode(shape.sample),
      Uint32Array.from(shape.channels, (channel) => 2 * channel.samples + Number(channel.opaque)),
      room,
    );
    const body = room.subarray(opaqueBytes, opaqueBytes + bodyBytes);
    const inputs = opaqueBytes > 0 ? [zstdNode(room.subarray(0, opaqueBytes))] : [];
    const root = makeNode(waveformTransform, bytes.length, body, inputs);
    const total = treeBodyBytes(root);
    return {
      mode: 'waveform',
      root,
      modelBytes,
      payloadBytes: total - modelBytes,
      scores: [{ mode: 'waveform', bytes: total }],
    };
  },
};
