import type { SampleType } from './shape.js';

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

/** An array of numbers, or of other elements of one size. */
export interface ArrayType {
  /** Its size along each axis, the slowest first. */
  sizes: number[];
  elementBytes: number;
  /** Of an element, or of each of its equal parts. Absent where elements are no numbers that have a model. */
  sample?: SampleType;
}
