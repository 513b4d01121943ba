// What goes to a builder thread, and what comes back.
import type { UnsealedFrame } from '../../frames/frame.js';
import type { Cost } from '../file-tally.js';

export interface GenomeBlock {
  /** Its place among the job's blocks, which also names its table. */
  turn: number;
  bytes: Uint8Array;
  isFasta: boolean;
  /** Where each file's part ends. */
  cuts: number[];
}

interface PartTally {
  /** Its residues, or its bytes if it is not FASTA. */
  symbols: number;
  /** Of those, the ones that no copy gave. */
  newSymbols: number;
  weight: number;
}

export interface CodedGenomes {
  tableFrame: UnsealedFrame;
  /** Its needs are the turns of tables, not yet frame numbers. */
  textFrame: UnsealedFrame;
  cost: Omit<Cost, 'otherBytes'>;
  parts: PartTally[];
  copies: number;
  substitutions: number;
}

export type BlockResult = CodedGenomes | { failure: string };
