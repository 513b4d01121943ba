import type { Encryption } from '../../archive/keys/encryption.js';
import type { OnEntries } from '../../files/entry-sink.js';
import type { Job } from '../../pipeline/job.js';
import type { JobRecord } from './job-folder.js';
import type { Amount, DoneShare, OpenJob } from './open-job.js';

/** What a command's planning has found. */
export interface Planned<Plan> {
  plan: Plan;
  shares: Amount[];
  encryption?: Encryption;
  workId?: string;
}

/** How one command does the later steps of a job. Plans, results and reports must fit JSON. */
export interface Steps<Plan = unknown, Options = object, Result = unknown, Report = object> {
  /** What the `Job` of a share or of the finish is to be run with. */
  optionsOf(open: OpenJob<Plan, Options>): object;
  runShare(
    open: OpenJob<Plan, Options>,
    share: number,
    job: Job,
    onEntries: OnEntries,
  ): Promise<Result>;
  /** Whether what a share has written is still there. */
  isIntact?(open: OpenJob<Plan, Options>, share: number, job: Job): Promise<boolean>;
  /** Whether a share's result is still true, where the finish would not notice by itself. */
  stillHolds?(open: OpenJob<Plan, Options>, share: number, result: Result): boolean;
  /** Whether the report of a job that has ended would mislead by now. */
  isSuperseded?(open: OpenJob<Plan, Options>): boolean;
  /** `onEntries` gets those that no share has told of, and the report has none. */
  finish(
    open: OpenJob<Plan, Options>,
    shares: DoneShare<Result>[],
    job: Job,
    onEntries: OnEntries,
  ): Promise<Report>;
  /** Clears away what an unfinished job has written outside its folder. It is not `open` if its key is lost. */
  discard?(record: JobRecord, open?: OpenJob<Plan, Options>): Promise<void> | void;
}
