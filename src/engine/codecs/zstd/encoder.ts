import binding from 'zstd-napi/binding.js';
import { damage } from '../../base/errors.js';
import { makeNode, type FrameNode, type Transform } from '../../frames/node.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import type { Block, Encoder } from '../encoder.js';
import { storeNode } from '../store/encoder.js';

/** Headers and other short blocks weigh on a small archive, and cost little time at any level. */
const SHORT_BLOCK_BYTES = 512 * 1024;
const SHORT_BLOCK_LEVEL = 9;
const LEVEL = 4;
const WEIGHING_SAMPLE_BYTES = 4096;

const compressor = new binding.CCtx();
const decompressor = new binding.DCtx();

export const zstdTransform: Transform = {
  name: 'zstd',
  version: 1,
  decode(body, _inputs, output) {
    if (decompressor.decompress(output, body) !== output.length) {
      throw damage('Zstandard data has the wrong length');
    }
  },
};

export function zstdCompress(
  bytes: Uint8Array,
  level = LEVEL,
  buffer: Uint8Array = Buffer.allocUnsafe(binding.compressBound(bytes.length)),
): Uint8Array {
  return buffer.subarray(0, compressor.compress(buffer, bytes, level));
}

/** For a Zstandard frame that states its own size. */
export function zstdExpand(frame: Uint8Array, limit: number): Uint8Array {
  const size = binding.getFrameContentSize(frame);
  if (size === null || size > limit) throw new RangeError(`it does not fit ${limit} bytes`);
  const bytes = Buffer.allocUnsafeSlow(size);
  return bytes.subarray(0, decompressor.decompress(bytes, frame));
}

/** Zstandard, or the bytes as they are where that does not help. */
export function zstdNode(bytes: Uint8Array, level?: number, buffer?: Uint8Array): FrameNode {
  level ??= bytes.length <= SHORT_BLOCK_BYTES ? SHORT_BLOCK_LEVEL : LEVEL;
  const body = zstdCompress(bytes, level, buffer);
  return body.length < bytes.length
    ? makeNode(zstdTransform, bytes.length, body)
    : storeNode(bytes);
}

/** A solid group has no per-file sizes, so each part is weighed by how well its middle compresses. */
function weighParts({ bytes, cuts }: Block): number[] {
  return cuts.map((end, index) => {
    const start = cuts[index - 1] ?? 0;
    const length = Math.min(end - start, WEIGHING_SAMPLE_BYTES);
    const from = start + ((end - start - length) >> 1);
    return (zstdCompress(bytes.subarray(from, from + length), 1).length * (end - start)) / length;
  });
}

let keptBuffer: Buffer | undefined;

export const zstdEncoder: Encoder = {
  mode: 'zstd',
  accepts: () => true,
  encode(block) {
    keptBuffer ??= Buffer.allocUnsafeSlow(binding.compressBound(BLOCK_BYTES));
    const fits = block.bytes.length <= BLOCK_BYTES;
    const root = zstdNode(block.bytes, undefined, fits ? keptBuffer : undefined);
    const stored = root.transform !== zstdTransform.name;
    return {
      mode: stored ? 'store' : 'zstd',
      root,
      modelBytes: 0,
      payloadBytes: root.body.length,
      weights: stored || block.cuts.length === 1 ? undefined : weighParts(block),
    };
  },
};
