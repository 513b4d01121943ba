import type { ErrorKind } from '../base/errors.js';
import type { PathText } from '../base/path-text.js';
import type { Omission, Totals } from './entries.js';

export interface CommitInfo {
  number: number;
  time: string;
  /** The length of the file at this commit. */
  archiveBytes: number;
  /** The entries that it added or changed: none, for `protect`. Null where format 1 does not say. */
  changes: number | null;
}

export interface ArchiveInfo extends Totals {
  archive: string;
  formatVersion: number;
  encrypted: boolean;
  archiveBytes: number;
  commit: number;
  /** Identifies the commit's every byte. */
  digest: string;
  commits: CommitInfo[];
  frames: number;
  parityPercent: number;
  omitted: Omission[];
  /** The damage that this job met. Only `verify` looks for all of it. */
  damage: Damage[];
  /** Null unless it is a set. `archiveBytes` and `frames` then count its parts too. */
  set: SetInfo | null;
  /** Null unless it is a part of a set that was opened alone. */
  partOf: PartOf | null;
}

export interface PartInfo {
  /** Of its file, in the set's folder. */
  name: string;
  /** The commit of the set that it belongs to. */
  commit: number;
  bytes: number;
  digest: string;
  /** Each piece of a file counts as one. */
  files: number;
  /** Whether a file of that name is there. Only `verify` tells whether it is the right one. */
  present: boolean;
}

/** A part that a selection is read from. */
export interface NeededPart extends Pick<PartInfo, 'name' | 'bytes' | 'present'> {
  /** How many of the selected files need it. */
  files: number;
}

export interface SetInfo {
  id: string;
  /** The most bytes that a new part may have. */
  partSize: number;
  parts: PartInfo[];
}

/** A range of a file that is too large for one part. */
export interface PieceInfo {
  /** The name under which the part lists and restores it. */
  entry: PathText;
  /** That of the whole file. */
  path: PathText;
  offset: number;
  length: number;
  fileBytes: number;
}

export interface PartOf {
  /** The `id` of the set. */
  set: string;
  /** The name under which the set lists it. */
  name: string;
  pieces: PieceInfo[];
}

export interface Damage {
  offset: number;
  length: number;
  what: string;
  /** In a set, the name of the part that it lies in. Without one, it is the index's. */
  part?: string;
}

export interface Protection {
  /** Whether `repair` is sure to mend all the damage; null if there is none. */
  mendable: boolean | null;
  /** Whether `repair` is sure to mend any of it. */
  repairable: boolean;
  /** The longest further run of bad or missing bytes that is sure to be mended, wherever it lies. */
  survivesBytes: number;
  /** What that would be after `protect` at the same percentage. A small `add` leaves it far above. */
  fullBytes: number;
}

/** Why one archive among several could not be read, or not in full. */
export interface ArchiveFailure {
  archive: string;
  kind: ErrorKind;
  message: string;
}
