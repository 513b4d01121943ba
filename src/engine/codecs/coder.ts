// A coder gathers files into blocks and turns those into frames. pipeline/pack/ drives it.
import type { DataFrame } from '../frames/data-frame.js';
import type { UnsealedFrame } from '../frames/frame.js';
import type { Region } from '../layout/shape.js';
import type { Runtime } from '../runtime/runtime.js';
import type { CheckedFrame } from './checked-frame.js';
import type { FileTally, FrameExplanation } from './file-tally.js';

/** A range of a file, of at most BLOCK_BYTES, that has one shape. */
export interface Piece extends Region {
  mode: string;
  /** Pieces of one shape, mode and group may share a frame. Without a group, a piece has its own. */
  group?: string;
}

/**
 * One file on its way into a coder. Buffers are reserved some files ahead, so that other threads can read
 * into it. The other calls follow for one file after another. Each returns the blocks that are then
 * complete, which must not depend on how far ahead the reserving is.
 */
export interface FileSink<Block> {
  /** Shared memory for the file's next piece. */
  reserve(piece: Piece): Uint8Array;
  start(): Block[];
  /** The next reserved piece has been read, and this is its `memoryHash`. */
  take(checksum: number): Block[];
  /** All of its pieces have been taken. */
  keep(): Block[];
  /** The file is not wanted. Only of a long file may pieces have been taken. */
  discard(): Block[];
}

export interface Coder<Block = unknown, Coded = unknown> {
  /** How many blocks to encode at once. It may change on the way. */
  readonly width: number;
  /**
   * A long file is coded while it is read, and may yet be discarded. So every block from its `start`
   * until its `keep` must be its own.
   */
  open(file: FileTally, longBytes?: number): FileSink<Block>;
  /** The blocks that are still being filled. More files may follow. */
  flush(): Block[];
  /** Called in the blocks' order. A frame is decoded and compared with its source before it counts. */
  encode(block: Block): Promise<Coded>;
  /** Called in the same order, to append the frames and tell the files' tallies. */
  append(block: Block, coded: Coded): void;
  /** The frames from this number on have been taken back. No block is being encoded. */
  forgetFrom?(frame: number): void;
  /** Figures for the job's report, by name. */
  measures?(): Record<string, number>;
  close?(): Promise<void>;
}

/** Where coders put their frames. Numbers follow the order of the calls. */
export interface FrameOutput {
  /** The number that the next frame will get. */
  readonly nextFrame: number;
  /** That of an encrypted archive. A coder may encrypt with it, and otherwise the output does. */
  readonly key?: Uint8Array;
  append(frame: UnsealedFrame, explanation?: FrameExplanation): number;
  /** Resolves once few enough frames are waiting for the drive. */
  catchUp?(): Promise<void>;
  /** Takes back the frames from this number on. An output that only counts need not. */
  rewind?(number: number): Promise<void>;
}

/** The archive that a job adds to. */
export interface EarlierFrames {
  /** The frames of the files that are in a mode. */
  framesIn(mode: string): Set<number>;
  parse(frame: number): DataFrame;
  decode(frame: number): Uint8Array;
}

export interface CoderContext {
  runtime: Runtime;
  /** The budget that the user stated. Unlike the thread count, it may shape the frames. */
  memory?: number;
  output: FrameOutput;
  earlier?: EarlierFrames;
  /** A checked frame from a general codec, for a block that the coder's own has failed on. */
  plainFrame(bytes: Uint8Array, cuts: number[], mode: string, cause: string): CheckedFrame;
}
