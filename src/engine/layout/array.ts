import type { SampleType } from './sample-type.js';

/** The most that a chunk may hold, stored or at any step of unwrapping. */
export const MAX_CHUNK_BYTES = 64 * 1024 * 1024;

/** A filter's name and its settings, which are whole numbers. docs/format/chunks.md lists them. */
export type FilterUse = [name: string, ...settings: number[]];

/** Where one chunk of an array is stored. */
export interface Chunk {
  offset: number;
  length: number;
  /** Its number in the array's grid of chunks, with the last axis counting fastest. */
  index: number;
  /** A bit for each of the array's filters that was not applied to it, the first filter's lowest. */
  skipped?: number;
}

/** How an array is cut into chunks of one size. Those at its far edges reach past it. */
export interface Chunking {
  /** A chunk's size along each axis. */
  sizes: number[];
  /** In the order in which the writer applied them. */
  filters: FilterUse[];
}

/** Some bytes of a record: one or more samples of a type, or no samples. */
export interface TypedField {
  bytes: number;
  sample?: SampleType;
}

/** An array of numbers, or of other elements of one size. */
export interface ArrayType {
  /** Its size along each axis, the slowest first. */
  sizes: number[];
  elementBytes: number;
  /** Of an element, or of each of its equal parts. Absent where elements are no numbers that have a model. */
  sample?: SampleType;
  /** Where an element is a record of mixed types. They fill it. */
  fields?: TypedField[];
}

/**
 * What an array's last two axes are: time and channels, channels and time, or rows and columns. Any axes
 * before those count more of the same. An array of one axis is one channel.
 */
export type ArrayRole = 'time-first' | 'time-last' | 'volume';

export interface ChunkedArray extends ArrayType {
  chunking: Chunking;
  /** Without one, its elements are coded as plain bytes. */
  role?: ArrayRole;
  /** Names an array whose chunks lie in several files. */
  id?: string;
  /** Orders the arrays of a block, where those are the slices of a volume in any order. */
  position?: number;
}
