import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { copyBytes } from '../../base/bytes.js';
import { damage } from '../../base/errors.js';
import { makeNode, type FrameNode, type Transform } from '../../frames/node.js';

/** Brotli's window is this much shorter than its power of two. */
const WINDOW_MARGIN_BYTES = 16;

/** What `info` makes Node return, and its types do not say. */
interface Decompressed {
  buffer: Buffer;
  engine: { bytesWritten: number };
}

export const brotliTransform: Transform = {
  name: 'brotli',
  version: 1,
  decode(body, _inputs, output) {
    const options = { maxOutputLength: Math.max(1, output.length), info: true };
    const { buffer, engine } = brotliDecompressSync(body, options) as unknown as Decompressed;
    if (buffer.length !== output.length || engine.bytesWritten !== body.length) {
      throw damage('Brotli data has the wrong length');
    }
    copyBytes(buffer, output);
  },
};

export function brotliNode(bytes: Uint8Array, quality: number): FrameNode {
  const windowBits = Math.max(
    constants.BROTLI_MIN_WINDOW_BITS,
    32 - Math.clz32(bytes.length + WINDOW_MARGIN_BYTES),
  );
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: quality,
    [constants.BROTLI_PARAM_LGWIN]: windowBits,
    [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length,
  };
  return makeNode(brotliTransform, bytes.length, brotliCompressSync(bytes, { params }));
}
