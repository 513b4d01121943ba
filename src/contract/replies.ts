import type {
  ArchiveSummary,
  Contents,
  Exported,
  FolderComparison,
  Mending,
  PlacedRow,
  Reindexing,
  Removal,
  Restoration,
  RestorePreview,
  RowDetail,
  TableRow,
} from './archive.js';
import type { IdRange } from './id-ranges.js';
import type { InspectReplies } from './inspect-requests.js';
import type { KeyReplies } from './key-requests.js';
import type { Opened } from './opened.js';
import type { Page } from './paging.js';
import type { PlanReplies } from './plan-requests.js';
import type { ListedName } from './requests.js';
import type { AbsentParts } from './sets.js';
import type { DeviceSpeed, DeviceWork, ErrorKind } from './vocabulary.js';

export interface RecentArchive {
  path: string;
  /** These two are not kept of an encrypted archive. */
  files?: number;
  originalBytes?: number;
  archiveBytes: number;
  /** Only of a set. */
  parts?: number;
  opened: string;
}

interface DeviceStatus {
  threads: number;
  /** The cards that can be used, and why if there is none. */
  cards: string[];
  reason: string | null;
  /** Why no archive can be opened as a folder here, or null. */
  mountObstacle: string | null;
}

export interface HostReplies {
  ready: undefined;
  recent: (RecentArchive & { exists: boolean })[];
  forget: undefined;
  chooseSources: string[];
  chooseArchive: string | null;
  chooseSet: string | null;
  chooseTarget: string | null;
  chooseKeyFile: string | null;
  chooseRecoveryFile: string | null;
  chooseOutput: string | null;
  chooseListFile: string | null;
  suggestOutput: string;
  samplePlace: string;
  reveal: undefined;
  copy: undefined;
  cancel: undefined;
  offer: undefined;
}

export interface EngineReplies extends PlanReplies, InspectReplies, KeyReplies {
  doctor: DeviceStatus;
  timeDevices: DeviceSpeed[];
  writeSample: undefined;

  names: Page<ListedName>;
  saveNames: undefined;

  open: ArchiveSummary;
  rows: Page<TableRow>;
  seekRow: PlacedRow | null;
  spanRows: IdRange[];
  detail: RowDetail;
  tally: Contents & { originalBytes: number };
  absentParts: AbsentParts | null;
  previewRestore: RestorePreview;
  previewRemoval: Removal;

  opened: Opened[];
  openFolder: Opened;
  openCopy: Opened;
  showOpened: Opened | null;
  closeOpened: undefined;

  verify: { comparison: FolderComparison | null; devices: DeviceWork[] };
  restore: Restoration;
  remove: { warnings: string[] };
  protect: { warnings: string[] };
  repair: Mending;
  reindex: Reindexing;
  clearOldParts: { warnings: string[] };
  export: Exported;
  report: { damaged: boolean; absent: AbsentParts | null };
}

export type Replies = HostReplies & EngineReplies;

/**
 * `crash`: the service died. `refused`: main would not pass the request on. `locked`: a key is needed.
 * `absent`: a part of a set is needed, and is not here.
 */
export interface Failure {
  kind: ErrorKind | 'crash' | 'refused' | 'locked' | 'absent';
  message: string;
  /** Of what is locked: false if only a key file can open it. */
  takesPassphrase?: boolean;
  absent?: AbsentParts;
  /** What is damaged or missing is the index of a set. */
  needsIndex?: boolean;
}

/** Failures cross between processes as data, so that they keep their kind. */
export type Outcome<Value> = { ok: true; value: Value } | { ok: false; failure: Failure };
