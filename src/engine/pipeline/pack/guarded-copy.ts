import { addon } from '../../base/addon.js';
import { copyBytes } from '../../base/bytes.js';
import { ColdframeError } from '../../base/errors.js';

interface FingerprintFunctions {
  fingerprint(bytes: Uint8Array): number;
}

/** Where some source bytes wait in a block, and what they were when they were read. */
export interface GuardedCopy {
  offset: number;
  length: number;
  fingerprint: number;
}

export function guardedCopy(bytes: Uint8Array, block: Uint8Array, offset: number): GuardedCopy {
  const fingerprint = addon<FingerprintFunctions>().fingerprint(bytes);
  copyBytes(bytes, block, offset);
  return { offset, length: bytes.length, fingerprint };
}

/** A frame is checked against its block, which proves nothing if the block itself has changed. */
export function requireIntact(block: Uint8Array, copies: GuardedCopy[]): void {
  for (const { offset, length, fingerprint } of copies) {
    const bytes = block.subarray(offset, offset + length);
    if (addon<FingerprintFunctions>().fingerprint(bytes) !== fingerprint) {
      const message =
        "Data changed while it waited to be coded. This computer's memory may be faulty.";
      throw new ColdframeError('failed', message);
    }
  }
}
