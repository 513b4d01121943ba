import type { ArrayRole, ArrayType, Chunk, Chunking } from '../../layout/array.js';
import type { Scale } from '../scale.js';

/** What a file says of an array's meaning. A viewer asks for it, so it may take more reading. */
export interface ArrayFacts {
  /** Samples a second, along a recording's time. */
  rate?: number;
  /** From stored values to physical ones. */
  scale?: Scale;
  /** In the place of `scale`, where each channel has its own. */
  channelScales?: Scale[];
  channelNames?: (string | undefined)[];
  /** Millimetres between neighbours along each axis, the slowest first; NaN where unknown. */
  spacing?: number[];
}

/** An array as a file of arrays holds it. */
export interface StoredArray extends ArrayType {
  /** Such as a dataset's path. A viewer lists it; no report does. */
  name: string;
  storage:
    | { offset: number }
    /** The chunks come in any order. They are listed when they are asked for, as there may be millions. */
    | (Chunking & { chunks(): Iterable<Chunk> })
    /** A sentence that says why its bytes stay as they are, such as a compression that has no filter. */
    | { reason: string };
  /** Where the format says what it is. Otherwise its shape and its data tell. */
  role?: ArrayRole;
  /** Why a viewer would show wrong values. */
  unviewable?: string;
  facts?(): ArrayFacts;
}
