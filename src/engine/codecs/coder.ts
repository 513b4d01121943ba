import type { Explanation } from '../archive/catalog/entry.js';
import type { UnsealedFrame } from '../frames/frame.js';
import type { Shape } from '../layout/shape.js';
import type { CodedMode, Mode } from '../modes.js';

/** A file's share of one or more frames. */
export interface Cost {
  modelBytes: number;
  payloadBytes: number;
  /** Frame headers, directories and digests. */
  otherBytes: number;
  encodeMs: number;
  recoveryMs: number;
}

/** Where some of a file's bytes lie in the decoded bytes of a frame. */
export interface Placement {
  offset: number;
  length: number;
  frame: number;
  frameOffset: number;
  mode: CodedMode;
}

/** Why a frame's mode won. The frame's files share one of these. */
export interface FrameExplanation extends Explanation {
  /** An interrupted job had coded it. */
  resumed?: boolean;
}

/** What a sink tells the packer about a file, at any time before its `finish` resolves. */
export interface FileLedger {
  /** The placements of a file come in any order, and must cover it exactly. */
  place(placement: Placement): void;
  charge(cost: Cost): void;
  explain(explanation: FrameExplanation, sourceBytes: number): void;
  /** A modelled frame failed its check and a plain codec took over. Reported loudly. */
  warn(message: string): void;
  /** Figures of the mode's own, such as a genome's share of new sequence. */
  measure(name: string, value: number): void;
}

/** The next bytes of a file. A file's pieces come in order, and files come one after another. */
export interface Piece {
  file: FileLedger;
  offset: number;
  /** At most BLOCK_BYTES. The packer reuses them once `take` resolves. */
  bytes: Uint8Array;
  shape: Shape;
  mode: Mode;
  /** Pieces of one shape, mode and group may share a frame. Without a group, it has its own. */
  group?: string;
}

/** Where sinks put their frames. Numbers follow the order of the calls, so keep it deterministic. */
export interface FrameOutput {
  /** The number that the next frame will get. */
  readonly nextFrame: number;
  append(frame: UnsealedFrame, explanation?: Explanation): number;
  /** Takes back the frames from this number on. An output that only counts need not. */
  rewind?(number: number): void;
}

/**
 * Turns pieces of files into frames, each decoded from its final bytes and compared with its
 * source before it counts. One sink runs at a time.
 */
export interface Sink {
  take(piece: Piece): Promise<void>;
  /** The next pieces are those of one long file, which may yet change while it is read. */
  beginLongFile(size: number): Promise<void>;
  /** Without `keep`, nothing of that file stays in the sink or its output. */
  endLongFile(keep: boolean): Promise<void>;
  /** Appends all that is left; more pieces may follow. It returns figures for the job's report, by name. */
  finish(): Promise<Record<string, number>>;
  /** Frees workers and memory, after `finish` or a failure. */
  close(): Promise<void>;
}
