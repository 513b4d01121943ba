import { memoryHash } from '../base/bytes.js';
import { ColdframeError } from '../base/errors.js';
import type { UnsealedFrame } from '../frames/frame.js';
import type { ModeScore, Remark } from './encoder.js';

/** A frame that has been decoded from its final bytes, and found to give its block. */
export interface CheckedFrame {
  frame: UnsealedFrame;
  mode: string;
  modelBytes: number;
  payloadBytes: number;
  weights?: number[];
  scores: ModeScore[];
  reason: string;
  warnings: string[];
  remarks?: Remark[];
  encodeMs: number;
  recoveryMs: number;
  /** The GPU's frame did not pass, and the CPU made this one. */
  gpuFailed?: boolean;
  /** An interrupted job had coded it. */
  resumed?: boolean;
}

/** Where some source bytes wait in a block, and their `memoryHash` as they were read. */
export interface BlockGuard {
  offset: number;
  length: number;
  checksum: number;
}

/** A frame is checked against its block, which proves nothing if the block itself has changed. */
export function requireIntact(block: Uint8Array, guards: BlockGuard[]): void {
  for (const { offset, length, checksum } of guards) {
    if (memoryHash(block.subarray(offset, offset + length)) !== checksum) {
      const message =
        "Data changed while it waited to be coded. This computer's memory may be faulty.";
      throw new ColdframeError('failed', message);
    }
  }
}
