// The last step. Its report is kept, so that it can be asked for again.
import { LockedError } from '../../archive/keys/keyring.js';
import { groupsOf, sum } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { EntrySink } from '../../files/entry-sink.js';
import { withOmissions } from '../../files/file-report.js';
import type { EntryHooks } from '../../options.js';
import type { Job } from '../../pipeline/job.js';
import { waitForLock } from '../../pipeline/sets/wait-for-lock.js';
import type { DeviceReport, FileReport, JobResult } from '../../reports.js';
import type { VerifyScope } from '../verify/request.js';
import { STEPS } from './all-steps.js';
import { ENDING, FINISH, JobFolder, REPORT, type Ending } from './job-folder.js';
import { destroyJobKey, keyringForJob } from './job-key.js';
import { OpenJob, type DoneShare } from './open-job.js';
import { dropOutdatedShares } from './outdated.js';
import { STEP_OPTIONS, runStep, type StepOptions } from './run-shares.js';
import { sharesNotDone } from './status.js';

export interface FinishOptions extends StepOptions, EntryHooks {
  /** @internal What the command line makes of a report. It is kept for a step that has no key. */
  exitCodeOf?: (result: JobResult) => number;
}

type JobReport = NonNullable<JobResult['report']>;

interface KeptReport {
  report: JobReport;
  /** How many notes of entries there are: one for each share, and then those of the finish. */
  lists: number;
}

function devicesOf(shares: DeviceReport[]): DeviceReport {
  const all = shares.flatMap(({ devices }) => devices);
  return {
    device: [...new Set(shares.map(({ device }) => device))].join('; '),
    devices: groupsOf(all, ({ name }) => name).map((same) => ({
      name: same[0]?.name ?? '',
      bytes: sum(same, ({ bytes }) => bytes),
      busyMs: sum(same, ({ busyMs }) => busyMs),
      failure: same.find(({ failure }) => failure)?.failure ?? null,
    })),
  };
}

async function makeReport(open: OpenJob, job: Job): Promise<KeptReport> {
  const { folder, order } = open;
  const steps = STEPS[folder.record.command];
  await dropOutdatedShares(open, () => job.advance());
  if (folder.sharesLeft().length > 0) throw new ColdframeError('failed', sharesNotDone(open));
  let lists = folder.record.shares;
  const keep = (entries: FileReport[]): Promise<void> => open.put(`entries-${++lists}`, entries);
  const shares = folder.shareNumbers.map((share) => open.require<DoneShare>(`done-${share}`));
  const report = await steps.finish(open, shares, job, keep).catch(async (error: unknown) => {
    // A share whose work has been lost since is no longer done, so that it is run again.
    for (const share of steps.isIntact ? folder.shareNumbers : [])
      if (!(await steps.isIntact?.(open, share, job))) folder.drop(`done-${share}`);
    throw error;
  });
  const [archive, target] = order.typed;
  const whole = {
    ...report,
    ...(shares.length > 0 && devicesOf(shares)),
    ...{ archive, ...(target !== undefined && { target }) },
    elapsedMs: Date.now() - order.startedAt,
  };
  return { report: whole as JobReport, lists };
}

function resultWith({ folder, order }: OpenJob, report: JobReport): JobResult {
  const { command } = folder.record;
  const { include } = order.options as VerifyScope;
  return { command, report, ...(command === 'verify' && { include }) } as JobResult;
}

async function endJob(open: OpenJob, options: FinishOptions, job: Job): Promise<void> {
  const { folder } = open;
  const locks = await waitForLock(folder.pathOf(`${FINISH}.lock`), job);
  try {
    folder.requireCurrent();
    if (folder.ending) return;
    folder.drop(`error-${FINISH}`);
    // A report that an interrupted finish has left may be days old.
    const kept = await makeReport(open, job);
    await open.settle(REPORT, kept);
    const exitCode = options.exitCodeOf?.(resultWith(open, kept.report));
    await folder.settle(ENDING, { exitCode } satisfies Ending);
  } finally {
    locks.release();
  }
}

/** The kept report, with the entries of every share. */
async function resultOf(open: OpenJob, { onEntries, silent }: FinishOptions): Promise<JobResult> {
  const { report, lists } = open.require<KeptReport>(REPORT);
  const sink = new EntrySink(onEntries);
  for (let list = 1; !silent && list <= lists; list++)
    await sink.take(withOmissions(open.require<FileReport[]>(`entries-${list}`), report.omitted));
  return resultWith(open, { ...report, entries: sink.entries });
}

/** Ends a job whose shares are all done, and gives the report of the whole command. It may be called again. */
export async function finishJob(job: string, options: FinishOptions = {}): Promise<JobResult> {
  checkOptions(STEP_OPTIONS, options);
  const folder = new JobFolder(job);
  const keyring = keyringForJob(folder, options);
  const { ending } = folder;
  let open: OpenJob;
  try {
    open = new OpenJob(folder, keyring);
  } catch (error) {
    if (!ending || !(error instanceof LockedError)) throw error;
    destroyJobKey(folder);
    return { command: folder.record.command, report: null, ...ending };
  }
  if (!ending) {
    await runStep(open, options, (running) => endJob(open, options, running)).catch(
      async (error: unknown) => {
        throw await open.failure('finish', error, options.silent);
      },
    );
  }
  destroyJobKey(folder);
  return resultOf(open, options);
}
