import { brotliDecompressSync } from 'node:zlib';
import { must } from '../refusal.js';
import type { Step } from './step.js';

/** One Brotli stream, and nothing after it. */
export function brotli({ body, size }: Step): Buffer {
  const options = { maxOutputLength: Math.max(1, size), info: true };
  const { buffer, engine } = brotliDecompressSync(body, options) as unknown as {
    buffer: Buffer;
    engine: { bytesWritten: number };
  };
  must(engine.bytesWritten === body.length, 'bytes follow the Brotli data');
  return buffer;
}
