// A pin names one encrypted frame, wherever it lies: by the start of its hash, and by its cipher's tag.
import { TAG_BYTES } from './cipher.js';
import { DIGEST_BYTES, type UnsealedFrame } from './frame.js';

const HASH_BYTES = 16;
export const PIN_BYTES = HASH_BYTES + TAG_BYTES;

function tagOf(frame: Uint8Array): Uint8Array {
  return frame.subarray(-DIGEST_BYTES - TAG_BYTES, -DIGEST_BYTES);
}

export function pinOf({ bytes, contentHash }: UnsealedFrame): Uint8Array {
  return Uint8Array.of(...contentHash.subarray(0, HASH_BYTES), ...tagOf(bytes));
}

/** If such a frame also decrypts, it is the pinned one, and need not be hashed. */
export function hasPinnedTag(frame: Uint8Array, pin: Uint8Array): boolean {
  return Buffer.compare(tagOf(frame), pin.subarray(HASH_BYTES)) === 0;
}

/** One of many pins that lie end to end. */
export function pinAt(pins: Uint8Array | undefined, index: number): Uint8Array | undefined {
  return pins?.subarray(index * PIN_BYTES, (index + 1) * PIN_BYTES);
}
