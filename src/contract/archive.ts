import type { Page } from './paging.js';
import type {
  ArchiveInfo,
  Check,
  Damage,
  DataKind,
  FileReport,
  FrameReport,
  Omission,
  PackReport,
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
  'check',
] as const;
export type Column = (typeof COLUMNS)[number];

export const CHECKS = [
  'damaged',
  'unchecked',
  'content-matched',
  'identical',
] as const satisfies Check[];

export const REPORT_FORMATS = ['html', 'csv', 'sha256sum', 'md5sum'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export type FileRow = Pick<FileReport, Exclude<Column, 'ratio'> | 'type' | 'format'>;

/** A row of the table: a file, or a whole series under its first file's path. */
export interface TableRow extends FileRow {
  group: { series: number; files: number; expanded: boolean } | null;
  inGroup: boolean;
}

export interface KindSizes {
  kind: DataKind;
  originalBytes: number;
  frameBytes: number;
}

export type PackFacts = Pick<
  PackReport,
  'device' | 'threads' | 'elapsedMs' | 'stageMs' | 'warnings'
>;

/** What the last job that read this very file found. */
export interface Checkup {
  time: string;
  damage: Damage[];
  /** What the repair data can do about damage, in words. */
  outlook: string | null;
  uncommittedBytes: number;
}

export interface ArchiveSummary extends Omit<ArchiveInfo, 'omitted' | 'damage'> {
  damage: Page<string>;
  missing: Page<Omission>;
  excluded: Page<Omission>;
  /** Files that something went wrong with while packing, though they came to no harm. */
  warned: Page<Omission>;
  damagedFiles: Page<string>;
  checks: Record<Check, number>;
  kinds: KindSizes[];
  modelBytes: number;
  payloadBytes: number;
  hasSeries: boolean;
  packed: PackFacts | null;
  checkup: Omit<Checkup, 'damage'> | null;
}

export interface FileDetail {
  /** For a series: its files summed, with the first one's path and reason. */
  file: FileReport;
  files: number;
  frames: Page<FrameReport>;
}

export interface FolderComparison {
  identical: number;
  contentMatched: number;
  changed: Page<string>;
  missing: Page<string>;
  added: Page<string>;
  unreadable: Page<Omission>;
}

export interface Restoration {
  target: string;
  files: number;
  alreadyThere: number;
  bytes: number;
  failed: Page<Omission>;
  /** Damage to the archive's structure, which may hide files that are not even listed. */
  damage: Page<string>;
  warnings: string[];
}

export interface Addition {
  added: number;
  unchanged: number;
  notTaken: Page<Omission>;
}

export interface Removal {
  removed: Page<string>;
  /** Files that stay, and have the same bytes as one that goes. */
  copiesKept: Page<string>;
  /** Stands for the whole list, and must be given back to erase it. */
  fingerprint: string;
}
