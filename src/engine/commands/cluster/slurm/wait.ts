import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { KEY_OPTIONS, type KeyOptions } from '../../../archive/keys/key-options.js';
import { ColdframeError } from '../../../base/errors.js';
import { checkOptions } from '../../../base/option.js';
import { onDisk } from '../../../base/path-text.js';
import type { EntryHooks } from '../../../options.js';
import type { JobResult } from '../../../reports.js';
import type { RuntimeHooks } from '../../../runtime/runtime.js';
import { finishJob } from '../finish.js';
import { FINISH, JobFolder, SUBMISSION, type StepError } from '../job-folder.js';
import { keyringForJob } from '../job-key.js';
import { OpenJob } from '../open-job.js';
import { amountsOf, sharesNotDone } from '../status.js';
import { cancelQueued, queueOf } from './queue.js';
import { logName } from './script.js';
import { tasksLeft, type Submission } from './submit.js';

/** The longer a job has run, the less often the drive and Slurm's controller are asked. */
const POLL = { leastMs: 200, mostForDriveMs: 5000, mostForQueueMs: 60_000, shareOfWait: 0.1 };
/** A controller that restarts is silent for a while. */
const MOST_SILENT_MS = 10 * 60_000;
const [MOST_LOGS, LOG_LINES] = [5, 3];
const STAGES = { pack: 'packing', verify: 'verifying', extract: 'restoring' } as const;
const GO_ON = 'The work so far is kept: the same command with --resume does the rest.';

export type WaitOptions = KeyOptions & RuntimeHooks & EntryHooks;

function endOfLog(folder: JobFolder, task: number | null): string[] {
  const name = logName(task);
  const text = folder.has(name) ? readFileSync(onDisk(folder.pathOf(name)), 'utf8').trim() : '';
  return text ? [`${name} ends: ${text.split('\n').slice(-LOG_LINES).join(' / ')}`] : [];
}

/** Slurm has nothing left of a job that has not ended. A task that was killed has only its log to say why. */
function failureOf(open: OpenJob): ColdframeError {
  const { folder } = open;
  const error = open.get<StepError>(`error-${FINISH}`);
  if (folder.sharesLeft().length === 0) {
    if (error && error.kind !== 'cancelled') return new ColdframeError(error.kind, error.message);
    const message = ['The finishing job was stopped.', ...endOfLog(folder, null), GO_ON];
    return new ColdframeError('failed', message.join(' '));
  }
  const tasks = tasksLeft(open, folder.get<Submission>(SUBMISSION)?.tasks ?? 1);
  const logs = tasks.flatMap((task) => endOfLog(folder, task)).slice(0, MOST_LOGS);
  return new ColdframeError('failed', [sharesNotDone(open), ...logs, GO_ON].join(' '));
}

async function waitForEnd(open: OpenJob, { signal, onProgress }: WaitOptions): Promise<void> {
  const { folder } = open;
  const started = performance.now();
  const pause = (mostMs: number): number =>
    Math.min(mostMs, POLL.leastMs + POLL.shareOfWait * (performance.now() - started));
  for (let [askAt, answeredAt] = [started, started]; !folder.ending;) {
    if (signal?.aborted) {
      await cancelQueued(await queueOf(folder));
      throw new ColdframeError('cancelled', `Cancelled, and so are its jobs in Slurm. ${GO_ON}`);
    }
    const isFinishing = folder.sharesLeft().length === 0;
    onProgress?.({
      stage: isFinishing ? 'checking' : STAGES[folder.record.command],
      ...amountsOf(open),
    });
    if (performance.now() >= askAt) {
      const queue = await queueOf(folder).catch((error: unknown) => {
        if (performance.now() - answeredAt > MOST_SILENT_MS) throw error;
      });
      if (queue) answeredAt = performance.now();
      askAt = performance.now() + pause(POLL.mostForQueueMs);
      if (queue?.length === 0) {
        const failure = failureOf(open);
        // Looked for last, after the folder has been listed afresh.
        if (!folder.ending) throw failure;
      }
    }
    await setTimeout(pause(POLL.mostForDriveMs), undefined, { signal }).catch(() => undefined);
  }
}

/** The finishing job needs the folder until it has left the queue, which is a moment after the end. */
async function waitForExit(folder: JobFolder): Promise<void> {
  for (let pause = POLL.leastMs; pause < POLL.mostForDriveMs; pause *= 2) {
    if ((await queueOf(folder).catch(() => [])).length === 0) return;
    await setTimeout(pause);
  }
}

/** Waits for a submitted job, and gives its report as `finishJob` does. Its `signal` cancels the jobs in Slurm. */
export async function waitForSlurm(job: string, options: WaitOptions = {}): Promise<JobResult> {
  checkOptions(KEY_OPTIONS, options);
  const folder = new JobFolder(job);
  const keyring = keyringForJob(folder, options);
  if (!folder.ending) await waitForEnd(new OpenJob(folder, keyring), options);
  await waitForExit(folder);
  return finishJob(job, { keyring, onEntries: options.onEntries });
}
