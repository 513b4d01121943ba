import { writeAt } from './disk.js';

const SECTOR_BYTES = 4096;
/** Shorter holes would save little, and split an ordinary file into many writes. */
const MIN_HOLE_BYTES = 32 * 1024;
const ZEROS = Buffer.alloc(SECTOR_BYTES);

function isZero(bytes: Uint8Array, from: number, to: number): boolean {
  // Most data fails on its first byte, which spares the call.
  return bytes[from] === 0 && ZEROS.compare(bytes, from, to, 0, to - from) === 0;
}

/**
 * Writes to a part of a new file, and leaves long runs of zeros as holes. Returns whether it ended
 * in one, in which case the file's length must still be set.
 */
export function writeSparsely(descriptor: number, bytes: Uint8Array, offset: number): boolean {
  let [written, zerosFrom] = [0, 0];
  const skipZerosUpTo = (end: number): boolean => {
    if (end - zerosFrom < MIN_HOLE_BYTES) return false;
    writeAt(descriptor, bytes.subarray(written, zerosFrom), offset + written);
    written = end;
    return true;
  };
  for (let at = 0; at < bytes.length;) {
    const end = Math.min(bytes.length, at + SECTOR_BYTES - ((offset + at) % SECTOR_BYTES));
    if (!isZero(bytes, at, end)) {
      skipZerosUpTo(at);
      zerosFrom = end;
    }
    at = end;
  }
  if (skipZerosUpTo(bytes.length)) return true;
  writeAt(descriptor, bytes.subarray(written), offset + written);
  return false;
}
