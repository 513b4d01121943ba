import type { ByteSource } from '../../layout/byte-source.js';
import { readBuffer } from '../reading.js';

const WINDOW_BYTES = 16 * 1024;

/** Reads ahead, for a walk over many short headers. A read is short only at the end of the file. */
export function windowed(source: ByteSource): (offset: number, length: number) => Buffer {
  let start = 0;
  let window: Buffer = Buffer.alloc(0);
  return (offset, length) => {
    if (offset < start || offset + length > start + window.length)
      [start, window] = [offset, readBuffer(source, offset, Math.max(length, WINDOW_BYTES))];
    return window.subarray(offset - start, offset - start + length);
  };
}
