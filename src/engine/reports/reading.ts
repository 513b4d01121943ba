import type { PathText } from '../base/path-text.js';
import type { ArchiveFailure, Damage, NeededPart, PieceInfo } from './archives.js';
import type { DeviceReport } from './devices.js';
import type { FileReport, Omission, Renamed, Totals } from './entries.js';

export interface ExtractReport extends DeviceReport {
  archive: string;
  target: string;
  dryRun: boolean;
  /** What is now in the target, whole; in a dry run, what would be. */
  entries: FileReport[];
  /** Of those, the files that were already there and identical. */
  alreadyThere: number;
  restoredFiles: number;
  restoredBytes: number;
  damage: Damage[];
  /** `leftAlone`: something else is in its place, which `force` would replace. */
  failed: { path: PathText; reason: string; damaged: boolean; leftAlone: boolean }[];
  /** Of a set: the parts that hold the files which were not there already. */
  neededParts: NeededPart[];
  /** Those of them that are not here. Their files are among `failed`, though not all of many thousands. */
  absentParts: NeededPart[];
  /** Of a part that is restored alone: the files that are only pieces of larger ones. */
  pieces: PieceInfo[];
  /** What was replaced. A dry run lists what `force` would replace, whether or not it is set. */
  replaced: PathText[];
  /** Files and folders whose own names the drive's rules do not allow, or take for another's. */
  renamed: Renamed[];
  /** Links that could not be made, in whose place is the file that they lead to. */
  linksAsFiles: PathText[];
  /** Whether the drive has confirmed that all is stored. */
  flushed: boolean;
  /** Restored links that lead nowhere, such as those that name the originals' absolute paths. */
  dangling: PathText[];
  /** `what` is `owner`, `group`, `access list`, or `attribute` and its name. */
  notRestored: { what: string; paths: PathText[] }[];
  /** What was never packed, within the selection. */
  omitted: Omission[];
  warnings: string[];
  elapsedMs: number;
}

export interface ExportReport extends Totals {
  archive: string;
  format: 'tar' | 'zip' | 'cfa';
  /** Null where the bytes went to a function. */
  output: string | null;
  outputBytes: number;
  encrypted: boolean;
  /** Of a tar or zip file, the SHA-256 of its bytes. Of an archive, the digest of its commit. */
  digest: string;
  /** What was exported, with the folders above it. */
  entries: FileReport[];
  /** Exported links whose targets are not in the export. */
  dangling: PathText[];
  /** What was never packed, within the selection. */
  omitted: Omission[];
  warnings: string[];
  elapsedMs: number;
}

/** A path as some consecutive commits of one archive have it. */
export interface FoundPath extends Pick<
  FileReport,
  'path' | 'type' | 'originalBytes' | 'sha256' | 'modified' | 'linkTarget' | 'parts'
> {
  archive: string;
  firstCommit: number;
  lastCommit: number;
  /** The archive's last commit has it like this. */
  current: boolean;
}

export interface FindReport {
  /** By archive, path and commit. */
  matches: FoundPath[];
  /** Names that match, and that some commit records as left out. */
  leftOut: (Omission & { archive: string })[];
  /** The archives that were opened and are not encrypted. */
  plain: string[];
  failures: ArchiveFailure[];
}
