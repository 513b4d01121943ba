// The second step, which any number of processes may take at once, in any order, and more than once.
import * as z from 'zod/mini';
import { KEY_OPTIONS } from '../../archive/keys/key-options.js';
import { ColdframeError } from '../../base/errors.js';
import {
  badText,
  checkOptions,
  optionOf,
  switchOption,
  type OptionsOf,
} from '../../base/option.js';
import { counted } from '../../base/wording.js';
import { LIMITS } from '../../frames/limits.js';
import { JOB_OPTIONS } from '../../options.js';
import { runJob, type Job } from '../../pipeline/job.js';
import { waitForLock } from '../../pipeline/sets/wait-for-lock.js';
import type { FileReport, SharesReport } from '../../reports.js';
import type { Progress } from '../../runtime/progress.js';
import type { RuntimeHooks } from '../../runtime/runtime.js';
import { STEPS } from './all-steps.js';
import { deal } from './deal.js';
import { JobFolder } from './job-folder.js';
import { keyringForJob } from './job-key.js';
import { OpenJob, type DoneShare } from './open-job.js';
import { isOutdated } from './outdated.js';

const PROGRESS_NOTE_MS = 5000;
const count = z.int().check(z.gte(1), z.lte(LIMITS.parts));

/** All else is the plan's. */
export const STEP_OPTIONS = {
  threads: JOB_OPTIONS.threads,
  device: JOB_OPTIONS.device,
  ...KEY_OPTIONS,
  /** Keeps the names in an encrypted set out of errors, for a log. `jobStatus` has those in full. */
  silent: switchOption({
    flag: '--silent',
    help: 'for a log: print no report, and no name from an encrypted set',
  }),
};
export type StepOptions = OptionsOf<typeof STEP_OPTIONS> & RuntimeHooks;

export const SHARE_OPTIONS = {
  /** Their numbers, from 1. Without this and `task`, all of them. */
  shares: optionOf<number[]>(z.array(z.int().check(z.gte(1))), 'a list of whole numbers from 1'),
  /** The shares of one of so many tasks, from 1. Each task gets about as many bytes. */
  task: optionOf<[number: number, of: number]>(
    z.tuple([count, count]).check(z.refine(([number, of]) => number <= of)),
    'a task and the number of tasks, both from 1',
    {
      flag: '--task <k/n>',
      help: 'run the shares of task K of N, such as 3/20',
      parse(text) {
        const [, number, of] = /^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? [];
        if (!number) throw badText('K/N, such as 3/20');
        return [Number(number), Number(of)];
      },
    },
  ),
  ...STEP_OPTIONS,
};
export type ShareOptions = OptionsOf<typeof SHARE_OPTIONS> & RuntimeHooks;

/** Runs a step as a job with the plan's options, and this process's threads, device and keys. */
export function runStep<Result>(
  open: OpenJob,
  { threads, device, signal, onProgress }: StepOptions,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const planned = STEPS[open.folder.record.command].optionsOf(open);
  const own = { threads, device, signal, onProgress, keyring: open.keyring };
  return runJob(JOB_OPTIONS, { ...planned, ...own }, work);
}

/** Says whether there was anything to do. */
async function runOne(open: OpenJob, share: number, job: Job): Promise<boolean> {
  const { folder } = open;
  const steps = STEPS[folder.record.command];
  const isDone = async (): Promise<boolean> =>
    folder.has(`done-${share}`) &&
    !isOutdated(open, share) &&
    ((await steps.isIntact?.(open, share, job)) ?? true);
  const locks = await waitForLock(folder.pathOf(`share-${share}.lock`), job);
  try {
    folder.requireCurrent();
    if (folder.ending || (await isDone())) return false;
    for (const note of ['done', 'error']) folder.drop(`${note}-${share}`);
    const batches: FileReport[][] = [];
    const result = await steps.runShare(open, share, job, (some) => void batches.push(some));
    await open.put(`entries-${share}`, batches.flat());
    const { threads, elapsedMs } = job;
    const done: DoneShare = { result, threads, elapsedMs, ...job.dispatcher.report() };
    await open.settle(`done-${share}`, done);
    return true;
  } catch (error) {
    // Where the drive has no locks, another task may have got there first.
    if (folder.isCurrent && (folder.ending || folder.has(`done-${share}`))) return false;
    throw error;
  } finally {
    locks.release();
  }
}

async function runNoting(open: OpenJob, share: number, options: StepOptions): Promise<boolean> {
  let [noted, notedAt] = [Promise.resolve(), performance.now()];
  const onProgress = (progress: Progress): void => {
    options.onProgress?.(progress);
    if (performance.now() - notedAt < PROGRESS_NOTE_MS || progress.totalBytes === 0) return;
    notedAt = performance.now();
    const note = (): Promise<void> =>
      open.put(`progress-${share}`, progress.doneBytes / progress.totalBytes);
    // A note of progress that is lost costs nothing.
    noted = noted.then(note).catch(() => undefined);
  };
  try {
    return await runStep(open, { ...options, onProgress }, (job) => runOne(open, share, job));
  } finally {
    await noted;
  }
}

/** Does shares of a planned job, unless they are done. After one that fails, it still does the others. */
export async function runShares(job: string, options: ShareOptions = {}): Promise<SharesReport> {
  checkOptions(SHARE_OPTIONS, options);
  const { shares, task, silent } = options;
  if (shares && task) throw new ColdframeError('usage', 'Name shares or a task, not both.');
  const folder = new JobFolder(job);
  const beyond = shares?.find((share) => share > folder.record.shares);
  if (beyond !== undefined) {
    const message = `There is no share ${beyond}: the job has ${counted(folder.record.shares, 'share')}.`;
    throw new ColdframeError('usage', message);
  }
  const report: SharesReport = { job, ran: [], alreadyDone: [], ended: !!folder.ending };
  if (report.ended) return report;

  const open = new OpenJob(folder, keyringForJob(folder, options));
  const dealt = task && deal(open.order.shares, task[1])[task[0] - 1];
  let failure: ColdframeError | undefined;
  for (const share of dealt ?? shares ?? folder.shareNumbers) {
    try {
      ((await runNoting(open, share, options)) ? report.ran : report.alreadyDone).push(share);
    } catch (error) {
      const told = await open.failure(share, error, silent);
      if (told.kind === 'cancelled') throw told;
      failure ??= told;
    }
  }
  if (failure) throw failure;
  return report;
}
