import type { Page } from './paging.js';
import type { DataKind, Omission, SurveyedFile, Totals } from './vocabulary.js';

export const GZIP_CHOICES = ['exact', 'content', 'store'] as const;
export type GzipChoice = (typeof GZIP_CHOICES)[number];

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
  /** The largest first. */
  findings: Page<Finding>;
}

/** Headerless files for which the scan inferred the same layout. */
export interface InferredLayout {
  inferred: string;
  /** The layout in use, in words. */
  summary: string;
  /** Why the layout in use does not fit, if it does not. */
  problem: string | null;
  files: number;
  example: string;
}

export interface PlanSummary extends Totals {
  kinds: KindPlan[];
  layouts: InferredLayout[];
  gzip: { files: number; bytes: number };
  omitted: Page<Omission>;
}

export type PlannedFile = Omit<SurveyedFile, 'source'>;

export interface DestinationState {
  exists: boolean;
  /** An interrupted job left its `.partial` file. */
  resumable: boolean;
  freeBytes: number | null;
  problem: string | null;
}
