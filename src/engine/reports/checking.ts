import type { PathText } from '../base/path-text.js';
import type { ArchiveFailure, ArchiveInfo, Protection } from './archives.js';
import type { DeviceReport } from './devices.js';
import type { FileReport, Omission, Renamed } from './entries.js';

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
  /** The compared folders that hold its key file, where no other that opens it was given. */
  keyInside: string[];
}

/**
 * `foreign`: the file of that name is something else. `outdated`: it is another version of a part of
 * this set. `stray`: the index does not list it. `unchecked`: not all of it was read.
 */
export type PartStatus =
  'whole' | 'damaged' | 'missing' | 'unreadable' | 'foreign' | 'outdated' | 'stray' | 'unchecked';

export interface PartVerdict {
  name: string;
  status: PartStatus;
  /** Whether `repair` is sure to make it whole; null if it is whole, stray or unchecked. */
  mendable: boolean | null;
}

/** The files that were checked, damaged or not. It counts those that went to `onEntries` too. */
export interface Checked {
  files: number;
  bytes: number;
  /** Those that matched by their content only. */
  byContent: number;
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
  checked: Checked;
  damagedFiles: PathText[];
  /** Bytes after the last commit, left by a job that did not finish. */
  uncommittedBytes: number;
  protection: Protection;
  /** Of a set: each part that its index lists, and then any that is stray. */
  parts: PartVerdict[];
  /** Of a set: parts that an interrupted job has replaced. They still hold what it erased, under the old keys. */
  oldParts: string[];
  differences: Differences | null;
  /** Only with `expectDigest`: that digest, and the commit that has it, if any does. */
  expected?: { digest: string; commit: number | null };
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
  /** Of a set: its files that were changed or made anew, the index among them. */
  mendedParts: string[];
  /** Of a set: how many parts the copy shares with it, as hard links. */
  linkedParts: number;
  warnings: string[];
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
