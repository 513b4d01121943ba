import type { PathText } from '../base/path-text.js';
import type { ArchiveInfo, Protection } from './archives.js';
import type { DeviceReport } from './devices.js';
import type { FileReport } from './entries.js';

export interface PackReport extends ArchiveInfo, DeviceReport {
  /** What this job wrote. */
  entries: FileReport[];
  /** Paths that `add` found in the archive with the same content. */
  unchanged: PathText[];
  /** What did not go as it should, though no data was lost. */
  warnings: string[];
  /** As in `Protection`, of the whole archive. */
  survivesBytes: number;
  threads: number;
  elapsedMs: number;
  stageMs: { scan: number; code: number; commit: number; readBack: number };
  /** Figures of the whole job, such as the grammar's rules and levels. */
  measures: Record<string, number>;
}

/** A part of a set that a change writes again. */
export interface RewrittenPart {
  name: string;
  /** False only in a dry run: the job itself needs it to be here. */
  present: boolean;
  /** The parts that take its place. Empty in a dry run. */
  replacedBy: string[];
}

interface Rewriting {
  /** Empty unless it is a set. */
  rewritten: RewrittenPart[];
}

export interface RemoveReport extends ArchiveInfo, Rewriting {
  dryRun: boolean;
  removed: PathText[];
  /** Files that shared frames with them, and so are coded again in part or whole. */
  recoded: PathText[];
  /** Files that stay, and have the same bytes as one that goes. */
  copiesKept: PathText[];
  warnings: string[];
  elapsedMs: number;
}

/** Of the encrypted copy. */
export interface EncryptReport extends ArchiveInfo {
  source: string;
  warnings: string[];
  elapsedMs: number;
}

export interface KeyInfo {
  /** An age public key, or `passphrase-` and eight hexadecimal digits. It never changes. */
  name: string;
  type: 'passphrase' | 'recipient';
  /** Whether this job was given its secret. A passphrase is tried only until the archive opens. */
  given: boolean;
}

export interface KeysReport extends ArchiveInfo, Rewriting {
  /** Those that open the archive now. */
  keys: KeyInfo[];
  keysAdded: number;
  keysRemoved: number;
  warnings: string[];
  elapsedMs: number;
}

export interface ProtectReport extends ArchiveInfo, Rewriting, Pick<Protection, 'survivesBytes'> {
  warnings: string[];
  elapsedMs: number;
}

/** A file in a set's folder that a rebuilt index does not list. It stays where it is. */
export interface PassedOver {
  name: string;
  kind: 'replaced' | 'unfinished' | 'foreign' | 'copy' | 'unreadable';
  /** Follows the name in a sentence. */
  reason: string;
}

export interface ReindexReport extends ArchiveInfo {
  /** What is known to be missing, in words. Empty unless the job was forced. */
  lacking: string[];
  passedOver: PassedOver[];
  /** Parts that were found under another name, and have their own again. */
  renamed: { found: string; name: string }[];
  warnings: string[];
  elapsedMs: number;
}
