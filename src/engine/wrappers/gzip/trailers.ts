// What the trailers of a gzip file say of the size of its content.
import type { ByteSource } from '../../layout/byte-source.js';
import { BGZF_START } from './member.js';

const SIZE_BYTES = 4;
const SIZE_MODULUS = 2 ** 32;
/** The length of the empty block that ends a BGZF file. */
const BGZF_END_BYTES = 28;
const BGZF_SPOTS = 16;
const BGZF_SPOT_BYTES = 64 * 1024;

/** The size that the last trailer states. It wraps at 4 GiB, so the nearest to `near` is taken. */
function statedBytes(file: ByteSource, near: number): number {
  const stated = Buffer.from(file.read(file.size - SIZE_BYTES, SIZE_BYTES)).readUInt32LE();
  return stated + SIZE_MODULUS * Math.max(0, Math.round((near - stated) / SIZE_MODULUS));
}

function endsAsBgzf(file: ByteSource): boolean {
  const at = file.size - BGZF_END_BYTES;
  return at >= 0 && BGZF_START.equals(file.read(at, BGZF_START.length));
}

/** Adds up the sizes that blocks state in spots all over the file, and scales the sum. */
function bgzfContentBytes(file: ByteSource): number {
  const interval = Math.ceil(file.size / BGZF_SPOTS);
  const spotBytes = Math.min(BGZF_SPOT_BYTES, interval);
  let total = 0;
  for (
    let offset = Math.floor((interval - spotBytes) / 2);
    offset < file.size;
    offset += interval
  ) {
    const spot = Buffer.from(file.read(offset, SIZE_BYTES + spotBytes + BGZF_START.length - 1));
    // Each block follows the trailer of the one before.
    let at = spot.indexOf(BGZF_START, SIZE_BYTES);
    for (; at >= 0; at = spot.indexOf(BGZF_START, at + 1))
      total += spot.readUInt32LE(at - SIZE_BYTES);
  }
  return Math.round((total * interval) / spotBytes);
}

/** A plain trailer counts only the last member, and a file that is cut off ends in any four bytes. */
export function statedSize(file: ByteSource, near: number): { bytes: number; isSure: boolean } {
  const isSure = endsAsBgzf(file);
  return { bytes: isSure ? bgzfContentBytes(file) : statedBytes(file, near), isSure };
}
