import type {
  Overview,
  Proof as WholeProof,
  RecordPair,
  Section,
  SectionRequest,
} from '../engine/inspect/viewer.js';
import type { ReadPage, Sides, Trace } from '../engine/inspect/views.js';
import type { Page } from './paging.js';

export type * from '../engine/inspect/viewer.js';
export type * from '../engine/inspect/views.js';

export const MOST_COLUMNS = 8192;
export const MOST_CHANNELS = 256;
export const MOST_BYTES = 65_536;
export const MOST_SOUGHT_BASES = 10_000;

export interface InspectedFile extends Overview {
  /** The folder or file that holds the original; null when this app never saw it. */
  source: string | null;
  stamp: string;
  /** The request's own. */
  reading?: string;
}

export interface Proof extends Omit<WholeProof, 'changes' | 'differingFiles' | 'identicalFiles'> {
  changes: Page<string>;
}

// Each window says where it lies, since the view may have moved on by the time that it arrives.

export interface TraceWindow {
  start: number;
  end: number;
  traces: Trace[];
}

export type Pixels = Float32Array | Int16Array;

/** A section in as few bytes as hold it exactly, since it is copied between three processes. */
export interface ShownSlice
  extends
    Omit<Section, keyof Sides<never> | 'difference' | 'differs'>,
    Omit<SectionRequest, 'area'>,
    Sides<Pixels> {
  /** 1 for each pixel that differs; null if none does, or there is no original. */
  differs: Uint8Array | null;
}

export interface ByteWindow extends Sides<Uint8Array> {
  member: string;
  offset: number;
  /** The length of the longer side. */
  total: number;
  originalProblem: string | null;
}

/** Each read is cut to the columns in view. */
export interface ReadWindow extends ReadPage {
  /** The length of the longer side, and whether the sides differ anywhere. */
  rows: { length: number; differs: boolean }[];
}

export interface RecordRow {
  number: number;
  name: string;
  header: string;
  /** The length of the longer side. */
  length: number;
  /** The side that has it, if the original is there and only one does. */
  onlyIn: keyof RecordPair | null;
}

export interface BaseWindow extends Sides<string> {
  record: RecordRow;
  offset: number;
}
