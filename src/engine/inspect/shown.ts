import type { Facts } from '../formats/facts.js';
import type { SampleSource } from '../formats/reading.js';
import type { Recognition } from '../formats/recognition.js';

/** What is shown of a file: all of it, or one of its arrays or members. The regions lie in `samples`. */
export interface Shown extends Recognition {
  samples: SampleSource;
  /** The samples need not lie in the file as they do in `samples`. */
  isIndirect?: boolean;
  facts?: Facts;
  /** Why samples that are modelled have no view. */
  unviewable?: string;
  /** The paths, from its folder, of the other files that hold its header, its events or its chunks. */
  sidecars?: string[];
  /** Of a series of members, the slice that was asked for. */
  firstShown?: number;
}
