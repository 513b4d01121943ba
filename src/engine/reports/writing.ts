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

export interface RemoveReport extends ArchiveInfo {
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
  /** An age public key, or `passphrase-1`, `passphrase-2` and so on. */
  name: string;
  type: 'passphrase' | 'recipient';
  /** Whether this job was given its secret. A passphrase is tried only until the archive opens. */
  given: boolean;
}

export interface KeysReport extends ArchiveInfo {
  /** Those that open the archive now. */
  keys: KeyInfo[];
  keysAdded: number;
  keysRemoved: number;
  warnings: string[];
  elapsedMs: number;
}

export interface ProtectReport extends ArchiveInfo, Pick<Protection, 'survivesBytes'> {
  warnings: string[];
  elapsedMs: number;
}
