import type { ErrorKind } from './base/errors.js';
import type { PathText } from './base/path-text.js';
import type { DataKind } from './layout/data-kinds.js';
import type { CodedMode, Mode, Score } from './modes.js';

export type EntryType = 'file' | 'folder' | 'link';

/**
 * `identical`: decoded and matched in this job. `content-matched`: the same, of a gzip file kept
 * by its content alone. `unchecked`: this job did not decode it.
 */
export type Check = 'identical' | 'content-matched' | 'damaged' | 'unchecked';

/** Both forms of a wrapped file that is kept by its content. */
export interface WrappedForms {
  wrapper: string;
  /** `exact` comes back as the wrapped file, and `content` as what that held. */
  kept: 'exact' | 'content';
  wrappedBytes: number;
  wrappedSha256: string;
  contentBytes: number;
  contentSha256: string;
}

/** The same, where the wrapper is gzip. */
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
  wrapping: WrappedForms | null;
  gzip: GzipForms | null;
  modified: string;
  linkTarget: PathText | null;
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

export interface Totals {
  files: number;
  folders: number;
  links: number;
  originalBytes: number;
}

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
}

export interface DeviceWork {
  name: string;
  /** The source bytes that it coded or recovered. The CPU has all that no card did. */
  bytes: number;
  /** For how long it had work. */
  busyMs: number;
  /** Why a card was given up. */
  failure: string | null;
}

/** One codec on one device, with synthetic data. A card's figures include the transfers. */
export interface DeviceSpeed {
  device: string;
  mode: string;
  /** It coded every block to the CPU's bytes, and recovered every one. If not, it has no figures. */
  agrees: boolean;
  encodeBytesPerSecond: number | null;
  recoverBytesPerSecond: number | null;
}

export interface DeviceReport {
  /** The devices that did the work, and why if a card was given up. */
  device: string;
  /** The CPU, and then each card that the job started. */
  devices: DeviceWork[];
}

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

export interface Damage {
  offset: number;
  length: number;
  what: string;
}

/** A folder or file on disk, and the path in the archive that it was compared as. */
export interface Counterpart {
  source: string;
  path: PathText;
  /**
   * `same`: a source of the archive, by its name. `part`: something within one, by its name.
   * `renamed`: either, by what it holds. `in-parent`: a source that lies in the folder which was
   * given. `new`: the archive has nothing like it.
   */
  relation: 'same' | 'part' | 'renamed' | 'in-parent' | 'new';
}

/** Paths are those in the archive, whatever the folders on disk are called. */
/** A path in an archive that goes by another name on disk. */
export interface Renamed {
  path: PathText;
  /** Its whole path there, from where the archive's top lies. */
  onDisk: PathText;
}

export interface Differences {
  identical: number;
  /** Files that match an entry which keeps a gzip file's content alone. */
  contentMatched: number;
  changed: PathText[];
  /** In the archive, but not on disk. */
  missing: PathText[];
  /** On disk, but not in the archive. */
  added: PathText[];
  unreadable: Omission[];
  compared: Counterpart[];
  /** Found under the names that a restore on Windows or macOS gives them, and compared. */
  renamed: Renamed[];
  /** Links in whose place is a file, which was compared with the one that they lead to. */
  linksAsFiles: PathText[];
  /** How many of the archive's files were not looked for on disk. */
  filesOutside: number;
  /** On disk, and passed over because of an exclude, recorded or given. */
  excluded: PathText[];
  /** What else lies in a folder that was taken as the sources' parent. It was not compared. */
  beside: string[];
  /** The compared folders that hold the archive itself. */
  archiveInside: string[];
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

export interface VerifyReport extends ArchiveInfo, DeviceReport {
  /** No damage, and no difference. */
  ok: boolean;
  /**
   * The stored bytes were checked, and no file was decoded. There are then no `entries` or
   * `damagedFiles`, and an encrypted archive that was given no key has totals of zero.
   */
  storedOnly: boolean;
  entries: FileReport[];
  damagedFiles: PathText[];
  /** Bytes after the last commit, left by a job that did not finish. */
  uncommittedBytes: number;
  protection: Protection;
  differences: Differences | null;
  /** Only with `expectDigest`: that digest, and the commit that has it, if any does. */
  expected?: { digest: string; commit: number | null };
  elapsedMs: number;
}

export interface ProtectReport extends ArchiveInfo, Pick<Protection, 'survivesBytes'> {
  warnings: string[];
  elapsedMs: number;
}

/** The verification of the new archive. It is not `ok` if only part of the damage was mended. */
export interface RepairReport extends VerifyReport {
  source: string;
  mendedBytes: number;
  /** The places at which the damaged copy had lost or gained bytes. */
  shifts: number;
  /** Bytes after the last commit that a damaged header could not account for. */
  droppedBytes: number;
  warnings: string[];
}

export interface ExtractReport extends DeviceReport {
  archive: string;
  target: string;
  dryRun: boolean;
  /** What is now in the target, whole; in a dry run, what would be. */
  entries: FileReport[];
  /** Of those, the files that were already there and identical. */
  alreadyThere: number;
  restoredBytes: number;
  damage: Damage[];
  /** `leftAlone`: something else is in its place, which `force` would replace. */
  failed: { path: PathText; reason: string; damaged: boolean; leftAlone: boolean }[];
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
  'path' | 'type' | 'originalBytes' | 'sha256' | 'modified' | 'linkTarget'
> {
  archive: string;
  firstCommit: number;
  lastCommit: number;
  /** The archive's last commit has it like this. */
  current: boolean;
}

/** Why one archive among several could not be read, or not in full. */
export interface ArchiveFailure {
  archive: string;
  kind: ErrorKind;
  message: string;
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

/** One archive among several, without its entries. */
export interface ArchiveVerdict {
  archive: string;
  /** `different`: whole, but without the expected digest. `failed`: it could not be checked. */
  status: 'whole' | 'damaged' | 'different' | 'failed';
  /** Null if it could not be opened, and `error` then says why. */
  report: Omit<VerifyReport, 'entries'> | null;
  error: Omit<ArchiveFailure, 'archive'> | null;
}

export interface VerifyManyReport {
  /** Every archive is whole. */
  ok: boolean;
  archives: ArchiveVerdict[];
  elapsedMs: number;
}

export interface SurveyedFile {
  path: PathText;
  /** Where it lies on disk. */
  source: PathText;
  bytes: number;
  /** It is a gzip file, and its kind, format and summary are those of its content. */
  gzip: boolean;
  /** It holds compressed data or other files, which a job looks inside. A gzip file does. */
  container: boolean;
  kind: DataKind;
  format: string;
  summary: string;
  series: number | null;
  layout: string | null;
  reason: string | null;
}

export interface Survey extends Totals {
  entries: SurveyedFile[];
  omitted: Omission[];
}

export interface ModeTrial {
  kind: DataKind;
  mode: Mode;
  /** The source bytes that were coded, of all the bytes of this kind. */
  sampleBytes: number;
  totalBytes: number;
  frameBytes: number;
  encodeMs: number;
  recoveryMs: number;
  /** The whole trial, on the job's threads. */
  elapsedMs: number;
}

/** What the gzip files among some sources are expected to cost under one choice. */
export interface GzipForecast {
  choice: 'exact' | 'content' | 'store';
  archiveBytes: number;
  packMs: number;
  restoreMs: number;
}

/** The same for the gzip files and containers, with unwrapping on or off. */
export interface UnwrapForecast extends Omit<GzipForecast, 'choice'> {
  choice: 'on' | 'off';
}
