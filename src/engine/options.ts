import type { DataKind } from './layout/data-kinds.js';
import type { Mode } from './modes.js';
import type { FileReport } from './reports.js';
import type { Storage } from './store/storage.js';

export interface Progress {
  stage:
    | 'scanning'
    | 'unzipping'
    | 'packing'
    | 'checking'
    | 'verifying'
    | 'restoring'
    | 'comparing'
    | 'protecting'
    | 'repairing';
  doneBytes: number;
  /** Zero while it is not known. */
  totalBytes: number;
  doneFiles: number;
  totalFiles: number;
}

export type Device = 'auto' | 'cpu' | 'cuda';

export interface JobOptions {
  /** Worker threads; by default, one per core. */
  threads?: number;
  device?: Device;
  signal?: AbortSignal;
  /** Called about ten times a second. */
  onProgress?: (progress: Progress) => void;
}

export interface ScanOptions extends JobOptions {
  /** Globs of paths to leave out. One without a slash matches a name at any depth. */
  exclude?: string[];
  followLinks?: boolean;
  /** The layout of all headerless files, as `--layout` takes it. */
  layout?: string;
  /** Layouts of single files, by path in the archive. */
  layoutByPath?: Record<string, string>;
}

export interface CodingOptions extends ScanOptions {
  mode?: Mode;
  /** Overrides `mode`. */
  modeByKind?: Partial<Record<DataKind, Mode>>;
  /** Overrides both, by path in the archive. */
  modeByPath?: Record<string, Mode>;
  chunkBytes?: 8192 | 65536;
  banks?: 'split' | 'classic';
  /** The memory budget in bytes. */
  memory?: number;
  /** Keep gzip files as content and a recipe (the default), as content alone, or as they are. */
  gzip?: 'exact' | 'content' | 'store';
}

export interface WriteOptions extends JobOptions {
  /** @internal Stands between the job and the archive's file, so that tests can make it fail. */
  storage?: Storage;
}

export interface PackOptions extends CodingOptions, WriteOptions {
  /** Repair data, in percent of the archive: 5 unless it is set, and none at 0. */
  parity?: number;
  /** Replace an existing archive, and discard what another job has saved. */
  force?: boolean;
  /** Continue an interrupted job, with its options where none is given. */
  resume?: boolean;
  /** Called as each file's frames pass their check. */
  onFile?: (file: FileReport) => void;
}

export interface CompareOptions extends CodingOptions {
  /** The modes to try; by default, all that apply. */
  modes?: Mode[];
  /** How much of each kind of data to code. */
  sampleBytes?: number;
}

export interface AddOptions extends PackOptions {
  /** Take files whose path is in the archive with other content. */
  replace?: boolean;
}

/** The options that an unfinished job keeps. */
export type RecordedOptions = Omit<AddOptions, keyof WriteOptions | 'resume' | 'onFile'>;

export interface RemoveOptions extends WriteOptions, Pick<PackOptions, 'memory'> {
  /** Say what would happen, and change nothing. */
  dryRun?: boolean;
}

export type ProtectOptions = WriteOptions;

export type RepairOptions = WriteOptions & Pick<PackOptions, 'force'>;

export interface OpenOptions {
  /** An earlier commit to read; by default, the last. */
  commit?: number;
}

export interface ReadOptions extends JobOptions, OpenOptions {}

export interface VerifyOptions extends ReadOptions, Pick<ScanOptions, 'exclude' | 'followLinks'> {
  /** Folders or files to compare the archive with: its sources, renamed copies, parts, or their parent. */
  against?: string[];
}

export interface ExtractOptions extends ReadOptions {
  /** Files or folders in the archive; by default, all. What their links lead to comes too. */
  paths?: string[];
  /** Replace files that exist with other content. */
  force?: boolean;
  /** Say what would happen, and write nothing. */
  dryRun?: boolean;
}

export interface SaveOptions {
  /** Replace a file of that name, unless it is an archive. */
  force?: boolean;
}
