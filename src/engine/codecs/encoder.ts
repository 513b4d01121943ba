import type { FrameNode } from '../frames/node.js';
import type { Shape } from '../layout/shape.js';

/** Source bytes of one shape, from one file or several, that become one frame. */
export interface Block {
  /** A whole number of the shape's units; it starts at a multiple of 64 in its buffer. */
  bytes: Uint8Array;
  shape: Shape;
  /** Where each file's part ends. The last is the block's length. */
  cuts: number[];
  /** Each of its chunks is to be rebuilt and compared by itself, since one has failed the frame's check. */
  checksEachChunk?: boolean;
  /** The work, in nominal microseconds, that may go into coding it harder. See `zstd/harder.ts`. */
  allowance?: number;
}

/** The values of the options that codecs declare. Each codec reads its own. */
export type CodecOptions = object;

export interface ModeScore {
  mode: string;
  /** The frame size that this candidate reached, or is estimated to. */
  bytes: number;
}

/** Something to tell the owner of one part of a block. */
export interface Remark {
  part: number;
  text: string;
  /** It is a warning, and no mere reason. */
  isAlarming?: boolean;
}

export interface Encoded {
  mode: string;
  /** Its bodies may lie in scratch memory that the encoder's next call reuses. */
  root: FrameNode;
  modelBytes: number;
  payloadBytes: number;
  /** What each part of the block cost, in any unit. Without it, parts cost by their length. */
  weights?: number[];
  /** The candidates that the encoder weighed, the winner among them. */
  scores?: ModeScore[];
  remarks?: Remark[];
}

/** The result that was chosen for a block, and why. */
export interface Selection extends Encoded {
  scores: ModeScore[];
  reason: string;
}

export interface Encoder {
  readonly mode: string;
  accepts(shape: Shape): boolean;
  encode(block: Block, options: CodecOptions): Encoded;
}
