import type { FrameNode, Transform } from '../frames/node.js';
import type { Block, CodecOptions, Encoded } from './encoder.js';

/** Some of the memory that a job shares with a card's process. Only the addon can read it. */
export interface Place {
  region: number;
  offset: number;
  length: number;
}

/** A block without its bytes. */
export interface BlockOutline extends Pick<Block, 'shape' | 'cuts'> {
  length: number;
}

/**
 * The CPU's share of a codec's work on a card. A pool thread stages a slot at the start of `space`,
 * and returns its length, or 0 if it does not fit. Once the card has run it, a pool thread finishes
 * it. See native/offload/slot.h.
 */
export interface GpuCodec {
  readonly transform: Transform;
  /** The modes that it encodes and recovers. */
  readonly modes: readonly string[];
  /** Its encoder goes through `encodeAsIntegers`, and these methods get the converted block. */
  readonly takesIntegers?: true;
  /** The encoder of `mode` accepts the block. */
  stageEncoding(block: Block, space: Place, mode: string, options: CodecOptions): number;
  /** Just what the CPU's encoder gives. */
  finishEncoding(block: BlockOutline, slot: Place): Encoded;
  /** These two throw for a malformed step. Its body is gone by the time that it is finished. */
  stageDecoding(node: FrameNode, space: Place): number;
  finishDecoding(slot: Place, inputs: Uint8Array[], output: Uint8Array): void;
}
