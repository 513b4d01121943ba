import { setTimeout } from 'node:timers/promises';
import { Keyring } from '../../archive/keys/keyring.js';
import { ColdframeError } from '../../base/errors.js';
import { STEPS } from './all-steps.js';
import { JobFolder, SUBMISSION } from './job-folder.js';
import { destroyJobKey } from './job-key.js';
import { OpenJob } from './open-job.js';
import { cancelQueued, queueOf } from './slurm/queue.js';

const POLL_MS = 1000;
/** Slurm usually kills a task half a minute after it has asked it to end. */
const MOST_POLLS = 60;

/** A job is discarded however little of it can be read. */
function openIfPossible(folder: JobFolder): OpenJob | undefined {
  try {
    return new OpenJob(folder, new Keyring());
  } catch (error) {
    if (error instanceof ColdframeError) return undefined;
    throw error;
  }
}

/** Leaves the folder empty. */
export async function discardWork(folder: JobFolder): Promise<void> {
  const { record, ending } = folder;
  if (!ending && folder.has(SUBMISSION)) {
    await cancelQueued(await queueOf(folder));
    for (let polls = 0; polls < MOST_POLLS && (await queueOf(folder)).length > 0; polls++)
      await setTimeout(POLL_MS);
  }
  if (!ending) await STEPS[record.command].discard?.(record, openIfPossible(folder));
  destroyJobKey(folder);
  folder.clear();
}

/**
 * Deletes a job's folder and its key. Of a job that has not ended, it cancels what Slurm has, and
 * deletes the parts that a `pack` has written. A finished set and restored files stay.
 */
export async function discardJob(job: string): Promise<void> {
  const folder = new JobFolder(job);
  await discardWork(folder);
  folder.removeIfEmpty();
}
