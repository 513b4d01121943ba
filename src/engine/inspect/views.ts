import type { PathText } from '../base/path-text.js';
import type { Colour } from '../formats/volume-facts.js';
import type { DataKind } from '../layout/data-kinds.js';
import type { GenomeRecord, GenomeRegion } from './genome-index.js';

export type { GenomeRecord, GenomeRegion };

/** One thing as decoded from the archive, and as read from the original on disk. */
export interface Sides<T> {
  restored: T;
  /** Null when the original is gone, or no longer has this shape. */
  original: T | null;
}

export interface ChannelDescription {
  name: string;
  /** Empty when values are shown as stored. */
  unit: string;
  /** Samples a second; null when the file states no rate. */
  rate: number | null;
}

export interface RecordingDescription {
  kind: 'recording';
  /** The signals; annotation channels are left out. */
  channels: ChannelDescription[];
  /** The unit of every time. Without a rate, times count samples of the fastest channel. */
  timeUnit: 'seconds' | 'samples';
  /** From the first sample to the end of the last, gaps included. */
  duration: number;
  gaps: { start: number; end: number }[];
}

export interface VolumeDescription {
  kind: 'volume';
  /** The slices of the file or, for one of a series, of the whole series: volume after volume, each in order of position. */
  slices: number;
  /** The slice to show first: the opened file's, or the middle one. */
  firstShown: number;
  /** `HU` for CT; empty when unknown. */
  unit: string;
  /** The display window that the file suggests. */
  window: { centre: number; width: number } | null;
}

export interface GenomeDescription {
  kind: 'genome';
  records: GenomeRecord[];
}

/** Of a FASTQ, SAM or BAM file. */
export interface ReadsDescription {
  kind: 'reads';
}

export interface SequenceRead {
  name: string;
  bases: string;
  /** One character for each base, as FASTQ writes them. Empty where the file has none. */
  qualities: string;
}

export interface ReadRequest {
  /** The page starts with the first read at or after this byte. */
  offset: number;
  /** At most 1,000. */
  count: number;
  /** How many reads later it starts than that; earlier if negative. */
  step?: number;
}

/** The original's reads are those from the same byte on. */
export interface ReadPage extends Sides<SequenceRead[]> {
  /** Where the restored reads lie, and how many bytes all reads lie in. */
  start: number;
  end: number;
  bytes: number;
}

/** One of the arrays or members of a file that holds several. */
export interface FilePart {
  /** What `inspect` takes to show it. */
  id: string;
  name: string;
  bytes: number;
}

export interface InspectOptions {
  /** The id of the part to show. By default, it is the largest that has a view. */
  part?: string;
}

export interface FileDescription {
  path: PathText;
  bytes: number;
  kind: DataKind;
  format: string;
  summary: string;
  /** Whether it is a gzip file, whose content is what is measured, shown and compared. */
  unzipped: boolean;
  /** The original's size; null when it is gone or cannot be read. */
  originalBytes: number | null;
  /** Empty unless it holds several. A member that is shown gives way to its own parts. At most 10,000 are listed. */
  parts: FilePart[];
  /** The id of the part that `kind`, `summary` and `view` describe. */
  part: string;
  /** Null when there is only hex to show. */
  view: RecordingDescription | VolumeDescription | GenomeDescription | ReadsDescription | null;
}

export interface TraceRequest {
  start: number;
  end: number;
  /** The columns that the time is divided into, such as the chart's width in pixels. */
  columns: number;
  /** Indices into the description's channels. */
  channels: number[];
}

/**
 * The least and the greatest value in each column, in the channel's unit. A column without a sample
 * holds NaN: in a gap, past the end, or between two samples when zoomed in.
 */
export interface Envelope {
  min: Float32Array;
  max: Float32Array;
}

export interface Trace extends Sides<Envelope> {
  channel: number;
  /** Original minus restored, taken sample by sample before decimation. */
  difference: Envelope | null;
  /** 1 in each column where a sample's stored bits, or its value, differ. */
  differs: Uint8Array | null;
}

/** Which way in the patient each edge of a picture lies: L, R, A, P, S or I. */
export interface EdgeLabels {
  left: string;
  right: string;
  top: string;
  bottom: string;
}

/** A slice the right way up: rows from the top, and in colour three values to a pixel. */
export interface Slice extends Sides<Float32Array> {
  /** The file that holds it. */
  path: PathText;
  width: number;
  height: number;
  /** Above 1, the slice is too large to show whole, and every `step`th pixel is shown. */
  step: number;
  /** Grey values are rescaled, as to Hounsfield units. `inverted` shows the lowest as white. */
  colour: Exclude<Colour, 'ybr'>;
  /** A pixel's width and height, usually in millimetres. */
  spacing: [number, number] | null;
  edges: EdgeLabels | null;
  /** The least and the greatest restored value. */
  range: [number, number];
  /** Original minus restored. */
  difference: Float32Array | null;
  /** 1 for each pixel whose stored bits, or value, differ. A thinned one stands for all that it covers. */
  differs: Uint8Array | null;
}

/** Where a sample lies, as its view shows it: `x` and `y` count from the top left, at full size. */
export type SamplePlace =
  | { kind: 'recording'; channel: number; time: number }
  | { kind: 'volume'; slice: number; x: number; y: number }
  | { kind: 'genome'; record: number; position: number };

export interface Comparison {
  /** The files compared: one, or a whole series. */
  files: number;
  /** Files whose original is gone or cannot be read. Nothing of them is compared. */
  missingFiles: number;
  /** Bytes that differ, or that only one side has. */
  differingBytes: number;
  /** Stored samples or bases that differ, where both sides have them in the same shape. */
  differingSamples: number;
  firstByte: { path: PathText; offset: number } | null;
  firstSample: SamplePlace | null;
  /**
   * Sentences on what else differs: a header's fields, a FASTA record, a sidecar such as a `.hea`, or
   * a broken gzip. Absent when there are none.
   */
  changes?: string[];
}

export interface ComparisonOptions {
  signal?: AbortSignal;
  onProgress?: (doneBytes: number, totalBytes: number) => void;
}

/** A file of an archive beside its original. All that it returns is plain data. */
export interface Inspector {
  describe(): FileDescription;
  /** Bytes of the opened file or, with `path`, of another file of its series or a sidecar. */
  bytes(offset: number, length: number, path?: PathText): Sides<Uint8Array>;
  traces(request: TraceRequest, signal?: AbortSignal): Promise<Trace[]>;
  slice(index: number): Slice;
  bases(region: GenomeRegion): Sides<string>;
  reads(request: ReadRequest): ReadPage;
  /** For equal parts of a region, the share of its bases that are new; NaN where that is unknown. */
  newShares(region: GenomeRegion, bins: number): Float32Array;
  /** Compares every byte of the file, or of its series, and of its sidecars with the original's. */
  compare(options?: ComparisonOptions): Promise<Comparison>;
}
