import type { PathText } from '../base/path-text.js';
import type { DataKind } from '../layout/data-kinds.js';
import type { CodedMode, Score } from '../modes.js';

export type EntryType = 'file' | 'folder' | 'link';

/**
 * `identical`: decoded and matched in this job. `content-matched`: the same, of a gzip file kept
 * by its content alone. `unchecked`: this job did not decode it.
 */
export type Check = 'identical' | 'content-matched' | 'damaged' | 'unchecked';

/** Both forms of a gzip file that is kept by its content. */
export interface GzipForms {
  /** `exact` comes back as the gzip file, and `content` as what that held. */
  kept: 'exact' | 'content';
  gzipBytes: number;
  gzipSha256: string;
  contentBytes: number;
  contentSha256: string;
}

export interface FileReport {
  path: PathText;
  type: EntryType;
  kind: DataKind;
  format: string;
  /** Slices of one volume share this number. */
  series: number | null;
  /** Of headerless samples: how they were read, guessed or stated, as `--layout` takes it. */
  layout: string | null;
  /** The mode of most of its bytes; null for what has none. */
  mode: CodedMode | null;
  originalBytes: number;
  /** Its share of complete frames: the sum of the next three. */
  frameBytes: number;
  modelBytes: number;
  payloadBytes: number;
  otherBytes: number;
  sha256: string | null;
  gzip: GzipForms | null;
  modified: string;
  linkTarget: PathText | null;
  /** In a set, the names of the parts that hold it. */
  parts: string[];
  /** Names, or numbers where there were none. Null if the archive does not record them. */
  owner: string | null;
  group: string | null;
  /** As `setfacl` takes it. */
  accessList: string | null;
  /** The names of its extended attributes. */
  attributes: string[];
  encodeMs: number | null;
  recoveryMs: number | null;
  check: Check;
  /** Why this mode. Null in format 1, which keeps no reasons, scores or times. */
  reason: string | null;
  /** The part of the reason that a user should see: why it is not coded as one might expect. */
  note: string | null;
  scores: Score[];
  warnings: string[];
  measures: Record<string, number>;
}

export interface FrameReport {
  number: number;
  offset: number;
  mode: CodedMode;
  frameBytes: number;
  modelBytes: number;
  payloadBytes: number;
  decodedBytes: number;
  /** How many of the decoded bytes are this file's. */
  fileBytes: number;
}

export interface Omission {
  path: PathText;
  reason: string;
  /** False when the user asked for it to be left out. */
  missing: boolean;
}

/** A path in an archive that goes by another name on disk. */
export interface Renamed {
  path: PathText;
  /** Its whole path there, from where the archive's top lies. */
  onDisk: PathText;
}

export interface Totals {
  files: number;
  folders: number;
  links: number;
  originalBytes: number;
}
