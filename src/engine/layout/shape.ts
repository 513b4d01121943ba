/** The most source bytes that one frame holds, so that a part is read without the rest. */
export const BLOCK_BYTES = 8 * 1024 * 1024;

export interface SampleType {
  /** `packed-212` is WFDB's: two signed 12-bit samples in three bytes. */
  encoding: 'signed' | 'unsigned' | 'float' | 'packed-212';
  bits: 8 | 12 | 16 | 24 | 32 | 64;
  bigEndian: boolean;
}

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

/** What a codec may assume of some bytes. A wrong guess costs size only. */
export type Shape =
  | { kind: 'bytes' }
  | { kind: 'words'; bigEndian: boolean }
  | { kind: 'sequence' }
  | RecordingShape
  | VolumeShape;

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
      return 1;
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
  return { kind: 'words', bigEndian: 'sample' in shape && shape.sample.bigEndian };
}
