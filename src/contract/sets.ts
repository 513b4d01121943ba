import type { PartInfo, PartStatus, SetInfo } from './vocabulary.js';

/** The smallest part size that the window offers. */
export const LEAST_PART_SIZE = 100_000;

/** What a job found of a part, or else `absent`, which is no finding: it may be on tape. */
export type PartState = PartStatus | 'absent';

export interface ShownPart extends Omit<PartInfo, 'digest'> {
  status: PartState;
}

export interface ShownSet extends Omit<SetInfo, 'parts'> {
  parts: ShownPart[];
}

/** The parts that some files need, and that are not here. */
export interface AbsentParts {
  names: string[];
  bytes: number;
  /** How many of the files need one, where that is known. */
  files?: number;
}
