import type {
  GenomeRecord,
  FileDescription,
  RecordingDescription,
  Sides,
  VolumeDescription,
  Slice,
  Trace,
} from '../engine/inspect/views.js';

export type * from '../engine/inspect/views.js';

export const MOST_COLUMNS = 8192;
export const MOST_CHANNELS = 256;
export const MOST_BYTES = 65_536;

export interface InspectedFile extends Omit<FileDescription, 'view'> {
  /** A genome's records may be very many, so they come in pages. */
  view: RecordingDescription | VolumeDescription | { kind: 'genome' } | null;
  /** The packed folder or file that holds the original; null when this app never saw it. */
  source: string | null;
}

// Each window says where it lies, since the view may have moved on by the time that it arrives.

export interface TraceWindow {
  start: number;
  end: number;
  traces: Trace[];
}

export type Pixels = Float32Array | Int16Array;

/** A slice in as few bytes as hold it exactly, since it is copied between three processes. */
export interface ShownSlice
  extends Omit<Slice, keyof Sides<never> | 'difference' | 'differs'>, Sides<Pixels> {
  index: number;
  /** 1 for each pixel whose stored bits differ; null if none does, or there is no original. */
  differs: Uint8Array | null;
}

export interface ByteWindow extends Sides<Uint8Array> {
  offset: number;
}

export interface BaseWindow extends Sides<string> {
  number: number;
  record: GenomeRecord;
  offset: number;
}
