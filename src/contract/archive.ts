import type { Page } from './paging.js';
import type { AbsentParts, ShownSet } from './sets.js';
import type {
  ArchiveInfo,
  Check,
  DataKind,
  DeviceWork,
  EntryType,
  FileReport,
  FrameReport,
  Omission,
  PackReport,
  Protection,
  RepairReport,
} from './vocabulary.js';

export const COLUMNS = [
  'path',
  'kind',
  'mode',
  'originalBytes',
  'frameBytes',
  'ratio',
  'encodeMs',
  'recoveryMs',
  'status',
] as const;
export type Column = (typeof COLUMNS)[number];

/**
 * What the table says of a row, the worst first. Beside the checks: `changed`, its original differs;
 * `skipped`, some of it was not packed; `excluded`, that was asked for; `earlier`, only an earlier
 * commit lists it, as left out; `absent`, a part that holds it is not here.
 */
export const STATUSES = [
  'damaged',
  'changed',
  'skipped',
  'absent',
  'unchecked',
  'content-matched',
  'identical',
  'excluded',
  'earlier',
] as const;
export type Status = (typeof STATUSES)[number];

export const REPORT_FORMATS = ['html', 'csv', 'sha256sum', 'md5sum'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export const EXPORT_FORMATS = ['zip', 'tar', 'cfa'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export type FileRow = Pick<
  FileReport,
  Exclude<Column, 'ratio' | 'status'> | 'type' | 'format' | 'check'
>;

/** `omitted` is a name that the archive lists as left out. */
export type RowType = EntryType | 'series' | 'omitted';

/** A file's figures, or the sums of several. Files that differ in kind or mode have none. */
export interface Figures extends Pick<
  FileReport,
  | 'mode'
  | 'originalBytes'
  | 'frameBytes'
  | 'modelBytes'
  | 'payloadBytes'
  | 'otherBytes'
  | 'encodeMs'
  | 'recoveryMs'
> {
  kind: DataKind | null;
}

export interface Contents {
  files: number;
  folders: number;
  links: number;
  omitted: number;
}

/** A row of the table. A folder's or a series' figures are of what passes the filter. */
export interface TableRow extends Figures {
  /** It and all below it have the ids from `id` up to `end`, whatever the query. */
  id: number;
  end: number;
  /** The ids of the rows that it lies in, from the top. */
  above: number[];
  type: RowType;
  /** For a series, the paths of its first and last files. */
  path: string;
  lastPath: string | null;
  format: string;
  status: Status | null;
  contents: Contents | null;
  /** Whether the filter hides some of its contents. */
  partial: boolean;
  /** Null for a row that cannot be opened. */
  open: boolean | null;
}

export interface PlacedRow {
  index: number;
  row: TableRow;
}

export interface KindSizes {
  kind: DataKind;
  originalBytes: number;
  frameBytes: number;
}

/** An older record lacks `devices`. */
export type PackFacts = Pick<
  PackReport,
  'device' | 'threads' | 'elapsedMs' | 'stageMs' | 'warnings'
> & { devices?: DeviceWork[] };

/** What the repair data of one copy can do. An older record may lack `fullBytes`. */
export type KnownProtection = Omit<Protection, 'fullBytes'> & { fullBytes?: number };

export interface ArchiveSummary extends Omit<ArchiveInfo, 'omitted' | 'damage' | 'set'> {
  set: ShownSet | null;
  absent: Required<AbsentParts> | null;
  /** Parts that an interrupted job has replaced, and that are still in the set's folder. */
  oldParts: Page<string>;
  /** Of a part that was opened alone: the folder that it lies in, if that is its set. */
  setFolder: string | null;
  damage: Page<string>;
  /** The length of the file at this commit. */
  commitBytes: number;
  skipped: Page<Omission>;
  /** Files that it holds, but not as they were when a job on them ended. */
  outdated: Page<Omission>;
  excluded: Page<Omission>;
  /** Files that something went wrong with while packing, though they came to no harm. */
  warned: Page<Omission>;
  damagedFiles: Page<string>;
  checks: Record<Check, number>;
  kinds: KindSizes[];
  modelBytes: number;
  payloadBytes: number;
  packed: PackFacts | null;
  /** The files whose originals differed when they were last compared. */
  changed: Page<string>;
  /** Where those originals lay. */
  changedAt: Page<string>;
  /** The originals' folders that the archive lies in now. */
  inside: string[];
  /** When this commit was checked, in this very copy. */
  checkup: { time: string } | null;
  /** Whether damage is known in this copy, at whichever commit. */
  damaged: boolean;
  /** A read has met damage, and no verification has followed. */
  doubted: boolean;
  protection: KnownProtection | null;
  uncommittedBytes: number;
}

export interface RowDetail {
  row: TableRow;
  /** For a series, its first file's entry and frames. */
  entry: FileReport | null;
  frames: FrameReport[];
  /** Why it, or some of it, is not in the archive. */
  omitted: string | null;
  /** In a set, the parts that hold it, or all that the filter shows below it. */
  parts: string[];
}

export interface FolderComparison {
  identical: number;
  contentMatched: number;
  changed: Page<string>;
  missing: Page<string>;
  added: Page<string>;
  unreadable: Page<Omission>;
  /** Each with the name under which it was found. */
  renamed: Page<Omission>;
  linksAsFiles: Page<string>;
  /** On disk, and left out of the archive on purpose. */
  excluded: Page<string>;
  /** The folders that were compared, and what else lies in the parent that was picked for them. */
  compared: string[];
  beside: Page<string>;
  /** How many of the archive's files lie outside what was compared. */
  filesOutside: number;
  holdsArchive: boolean;
  /** The key file that unlocked the archive. */
  holdsKey: boolean;
}

export interface RestorePreview {
  /** The folder that the archive's paths start from. */
  root: string;
  /** What is there with other content. */
  replaced: Page<string>;
  /** Stands for that list, and must be given back to replace it. */
  fingerprint: string;
}

export interface Restoration {
  root: string;
  files: number;
  alreadyThere: number;
  bytes: number;
  replaced: Page<string>;
  /** Each with the name that it was given. */
  renamed: Page<Omission>;
  /** Links in whose place is the file that they lead to. */
  linksAsFiles: Page<string>;
  /** There with other content, and not to be replaced. */
  leftAlone: Page<string>;
  failed: Page<Omission>;
  /** What kept further files from being restored. */
  absent: AbsentParts | null;
  neverPacked: Page<Omission>;
  /** Damage to the archive's structure, which may hide files that are not even listed. */
  damage: Page<string>;
  devices: DeviceWork[];
  warnings: string[];
}

export interface Exported {
  files: number;
  outputBytes: number;
  /** Links whose targets are not in the export. */
  dangling: Page<string>;
  neverPacked: Page<Omission>;
  warnings: string[];
}

export interface Addition {
  added: number;
  unchanged: number;
  notTaken: Page<Omission>;
}

export interface Mending extends Pick<
  RepairReport,
  'mendedBytes' | 'shifts' | 'droppedBytes' | 'warnings'
> {
  whole: boolean;
}

export interface Reindexing {
  /** What is known to be missing, in words. */
  lacking: Page<string>;
  /** Files in the set's folder that the new index does not list. */
  passedOver: Page<Omission>;
  renamed: Page<string>;
  warnings: string[];
}

export interface Removal {
  /** Links count as files here. */
  files: Page<string>;
  folders: Page<string>;
  /** Names that the archive lists as left out. */
  omitted: Page<string>;
  /** Files that stay, and have the same bytes as one that goes. */
  copiesKept: Page<string>;
  /** Of a set: how many parts are written anew, and those of them that are not here. */
  rewritten: number;
  absent: AbsentParts | null;
  /** Stands for the whole list, and must be given back to erase it. */
  fingerprint: string;
}
