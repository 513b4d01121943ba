import type { PathText } from '../base/path-text.js';
import type { DataKind } from '../layout/data-kinds.js';
import type { Mode } from '../modes.js';
import type { Omission, Totals } from './entries.js';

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
