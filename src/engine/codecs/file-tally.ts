// What a coder tells each file about the frames that hold it.
import type { ModeScore } from './encoder.js';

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
  mode: string;
}

/** Why a frame's mode won, and what its rivals scored. The frame's files share one of these. */
export interface FrameExplanation {
  reason: string;
  scores: ModeScore[];
  /** An interrupted job had coded it. */
  resumed?: boolean;
}

export interface FileTally {
  /** The placements of a file come in any order, and must cover it exactly. */
  place(placement: Placement): void;
  charge(cost: Cost): void;
  explain(explanation: FrameExplanation, sourceBytes: number): void;
  /** Why some of it is not coded as one might expect. */
  note?(sentence: string): void;
  /** A modelled frame failed its check, and a plain codec took over. */
  warn(message: string): void;
  /** A figure that only this mode has, such as a genome's share of new sequence. */
  measure(name: string, value: number): void;
}
