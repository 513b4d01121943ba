import type { ChunkedArray } from './array.js';
import type { SampleType } from './sample-type.js';

/** The most source bytes that one frame holds, so that a part is read without the rest. */
export const BLOCK_BYTES = 8 * 1024 * 1024;

export const MAX_CHANNELS = 16_384;

export type { SampleType };

export interface ChannelShape {
  /** How many samples of this channel each record holds. */
  samples: number;
  /** Not a signal, such as EDF+ annotations: its bytes are kept by a general codec. */
  opaque: boolean;
}

/**
 * Whole records, each holding one channel's samples after another's.
 * Multiplexed data has one sample per channel in a record.
 */
export interface RecordingShape {
  kind: 'recording';
  sample: SampleType;
  channels: ChannelShape[];
}

/** Whole slices of rows of pixels, a pixel's components side by side. */
export interface VolumeShape {
  kind: 'volume';
  sample: SampleType;
  columns: number;
  rows: number;
  components: number;
}

/**
 * Chunks of arrays, with little or nothing between them. They are coded as the arrays that they make up,
 * and no block ends among them. See `chunk-table.ts`.
 */
export interface ChunksShape {
  kind: 'chunks';
  arrays: ChunkedArray[];
  table: Float64Array;
  /** What the chunks hold. */
  contentBytes: number;
  /** The same, with the chunks that are yet to come and that should share their block. */
  wantedBytes: number;
  /** Only chunks of one lane share a block. */
  lane?: string;
}

/** Records of sequencing reads. It may be cut anywhere, and may hold other bytes among them. */
export interface ReadsShape {
  kind: 'reads';
  syntax: 'fastq' | 'sam' | 'bam';
}

/** Some bytes of a record, and the part of the shape that they belong to. */
export interface RecordField {
  bytes: number;
  part: number;
}

/** Whole records that each fit a block. The fields of one part, record after record, have that part's shape. */
export interface RecordsShape {
  kind: 'records';
  fields: RecordField[];
  /** The main one comes first. */
  parts: Shape[];
}

/** Text that is mostly numbers. It may be cut anywhere. */
export interface DecimalsShape {
  kind: 'decimals';
  /** The numbers in a line, which are channels. With 0, lines mean nothing. */
  columns: number;
  point: '.' | ',';
  /** Where the numbers are pixels. */
  slice?: Pick<VolumeShape, 'columns' | 'rows' | 'components'>;
}

/** What a codec may assume of some bytes. A wrong guess costs size only. */
export type Shape =
  | { kind: 'bytes' }
  | { kind: 'words'; bigEndian: boolean }
  | { kind: 'sequence' }
  | ReadsShape
  | RecordingShape
  | VolumeShape
  | RecordsShape
  | DecimalsShape
  | ChunksShape;

export const BYTES: Shape = { kind: 'bytes' };

/** A range of a file. Its length is a multiple of its shape's unit. */
export interface Region {
  offset: number;
  length: number;
  shape: Shape;
}

/** The bytes in one record, slice or word: the step at which a region may be cut. */
export function unitBytes(shape: Shape): number {
  switch (shape.kind) {
    case 'bytes':
    case 'sequence':
    case 'reads':
    case 'decimals':
    case 'chunks':
      return 1;
    case 'records':
      return shape.fields.reduce((sum, { bytes }) => sum + bytes, 0);
    case 'words':
      return 2;
    case 'recording': {
      const samples = shape.channels.reduce((sum, channel) => sum + channel.samples, 0);
      const bits = samples * shape.sample.bits;
      // An odd count of packed samples ends inside a byte, so such records come in pairs.
      return bits % 8 === 0 ? bits / 8 : bits / 4;
    }
    case 'volume':
      return (shape.columns * shape.rows * shape.components * shape.sample.bits) / 8;
  }
}

/** The same bytes seen as 16-bit words, in their samples' byte order. */
export function wordsOf(shape: Shape): Shape {
  if (shape.kind === 'words') return shape;
  if (shape.kind === 'records') return wordsOf(shape.parts[0] ?? BYTES);
  return { kind: 'words', bigEndian: 'sample' in shape && shape.sample.bigEndian };
}
