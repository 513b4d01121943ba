import { decompress } from 'fzstd';
import { Reader } from '../readers.js';
import { asBytes, item, must } from '../refusal.js';
import { NOTHING } from './step.js';

const MAGIC = 0xfd2fb528;
const RUN_BLOCK = 1;
const TWO_BYTE_SIZE_BASE = 256;

/** The size that a Zstandard frame states, once it is known that no other frame follows it. */
function statedSize(frame: Buffer): number {
  const reader = new Reader(frame);
  must(reader.bits(32) === MAGIC && reader.bits(2) === 0, 'Zstandard data is malformed');
  const checksumBytes = 4 * reader.bits(1);
  reader.bits(2);
  const singleSegment = reader.bits(1);
  const sizeBytes = item([singleSegment, 2, 4, 8], reader.bits(2));
  must(sizeBytes > 0, 'Zstandard data does not state its size');
  if (!singleSegment) reader.byte();
  const size = reader.bits(8 * sizeBytes) + (sizeBytes === 2 ? TWO_BYTE_SIZE_BASE : 0);
  for (let last = 0; !last;) {
    last = reader.bits(1);
    const [type, blockBytes] = [reader.bits(2), reader.bits(21)];
    reader.bytes(type === RUN_BLOCK ? 1 : blockBytes);
  }
  reader.bytes(checksumBytes);
  reader.finish();
  return size;
}

/** The library allocates whatever a frame asks for, so that is bounded first. */
export function unzstd(frame: Buffer, limit: number): Buffer {
  const size = statedSize(frame);
  must(size <= limit, 'Zstandard data is larger than it may be');
  return size === 0 ? NOTHING : asBytes(decompress(frame));
}
