import type { Page } from './paging.js';
import type {
  DataKind,
  Mode,
  Omission,
  SurveyedFile,
  Totals,
  UnfinishedJob,
} from './vocabulary.js';

export interface FileTally {
  files: number;
  bytes: number;
}

/** Files of one kind that share a format and a description. */
export interface Finding {
  format: string;
  summary: string;
  files: number;
  /** How many series those files make. */
  series: number;
  bytes: number;
}

export interface KindPlan {
  kind: DataKind;
  files: number;
  bytes: number;
  /** The modes that are worth offering for this kind. */
  modes: { mode: Mode; description: string }[];
  /** The largest first. */
  findings: Page<Finding>;
}

/** Headerless files with the same inferred layout, or with none and the same extension. */
export interface LayoutGroup {
  key: string;
  files: number;
  bytes: number;
  /** One of the files that have the group's most common layout, which the next three describe. */
  example: string;
  layout: string | null;
  isStated: boolean;
  summary: string;
  /** How many of the files have another layout. */
  exceptions: number;
  /** A file that does not fit the layout stated for it. */
  problem: { path: string; reason: string } | null;
}

/** A source that another one holds, and that is packed only as a part of that. */
export interface NestedSource {
  source: string;
  within: string;
}

export interface PlanSummary extends Totals {
  nested: NestedSource[];
  kinds: KindPlan[];
  /** Only the largest groups, and those with a problem. */
  headerless: { files: number; groups: LayoutGroup[] };
  gzip: FileTally;
  /** The files that a job looks inside, the gzip files among them. */
  containers: FileTally;
  /** What the job will not be able to pack. */
  omitted: Page<Omission>;
  /** What each pattern of Leave out matches. */
  excluded: { glob: string; names: Page<string> }[];
}

export interface PlannedFile extends Omit<SurveyedFile, 'source'> {
  /** Null unless it is headerless. */
  group: LayoutGroup | null;
}

export function factsOf({ format, summary, reason }: Omit<SurveyedFile, 'source'>): string {
  return [format, summary, reason].filter(Boolean).join(' · ');
}

export interface Estimate {
  /** What the job will write, with catalog and repair data. */
  archiveBytes: number;
  packMs: number;
  sampled: boolean;
  /** Only of a set. */
  parts?: number;
}

export interface Resumable extends UnfinishedJob {
  /** The path that it was asked for by: the archive's, or its `.partial`. */
  path: string;
  /** Resuming it would replace a file that has the archive's name. */
  replaces: boolean;
  goneSources: string[];
  /** It was planned for a cluster, whose tasks may be running. The window leaves it alone. */
  isShared: boolean;
  /** Ties a request to resume to what the user was shown. */
  fingerprint: string;
}

/** What an unfinished job has left where a new one would write. */
export interface SavedWork {
  bytes: number;
  /** Null if it has no record of what it was. */
  job: Resumable | null;
  /** It had the same sources as the plan. */
  isOfSources: boolean;
  /** It is an addition to a set that may have been finished, or whose sources have changed or gone. */
  mayBeOnlyCopy: boolean;
  /** Ties a request to discard it to what the user was shown. */
  fingerprint: string;
}

export interface DestinationState {
  exists: boolean;
  saved: SavedWork | null;
  freeBytes: number | null;
  /** Why the job would be refused. */
  problem: string | null;
  /** The sources that the archive would lie inside. */
  insideSources: string[];
}
