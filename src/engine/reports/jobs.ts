import type { ErrorKind } from '../base/errors.js';
import type { VerifyReport } from './checking.js';
import type { ExtractReport } from './reading.js';
import type { PackReport } from './writing.js';

export type JobCommand = 'pack' | 'verify' | 'extract';

/** One of a job's tasks that Slurm has. */
export interface QueuedTask {
  /** Slurm's own. */
  id: string;
  /** Null for the finishing job. */
  task: number | null;
  /** In Slurm's words, such as `PENDING` and `Resources`. */
  state: string;
  reason: string | null;
}

/** A job that is done in steps. */
export interface JobStatus {
  /** Its folder. */
  job: string;
  command: JobCommand;
  archive: string;
  /** How many there are. They are numbered from 1. */
  shares: number;
  sharesLeft: number[];
  ended: boolean;
  /** Where an encrypted job has its own key, for as long as it does. */
  keyFile: string | null;
  /** Null if the job is encrypted, and no key opens it. */
  amounts: { doneBytes: number; totalBytes: number; doneFiles: number; totalFiles: number } | null;
  /** Why a share, or with null the finish, failed when it was last run. */
  errors: { share: number | null; kind: ErrorKind; message: string }[];
  queue: QueuedTask[];
}

export interface SharesReport {
  job: string;
  ran: number[];
  alreadyDone: number[];
  /** The job had ended, so nothing was looked at. */
  ended: boolean;
}

/** The report is null if an encrypted job had ended already, and no key that was given opens it. */
export type JobResult =
  | { command: 'pack'; report: PackReport }
  | { command: 'verify'; report: VerifyReport; include?: string[] }
  | { command: 'extract'; report: ExtractReport }
  | { command: JobCommand; report: null; exitCode?: number };
