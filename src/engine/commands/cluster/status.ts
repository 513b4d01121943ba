import { KEY_OPTIONS, type KeyOptions } from '../../archive/keys/key-options.js';
import type { Keyring } from '../../archive/keys/keyring.js';
import { sum } from '../../base/collections.js';
import { checkOptions } from '../../base/option.js';
import { counted, grouped, listed } from '../../base/wording.js';
import type { JobStatus } from '../../reports.js';
import { FINISH, JobFolder, SUBMISSION, type StepError } from './job-folder.js';
import { hasJobKey, keyringForJob, tryUnlockJob } from './job-key.js';
import { OpenJob } from './open-job.js';
import { queueOf } from './slurm/queue.js';

const MOST_ERRORS = 20;

function errorsOf(open: OpenJob): JobStatus['errors'] {
  const { folder } = open;
  const done = folder.sharesWith('done');
  const failed = [...folder.sharesWith('error')].filter((share) => !done.has(share));
  return (folder.ending ? [] : [...failed, null]).flatMap((share) => {
    const error = open.get<StepError>(`error-${share ?? FINISH}`);
    return error ? [{ share, ...error }] : [];
  });
}

export function sharesNotDone(open: OpenJob): string {
  const { folder } = open;
  const left = folder.sharesLeft();
  const reasons = errorsOf(open)
    .filter(({ share }) => share !== null)
    .slice(0, MOST_ERRORS)
    .map(({ share, message }) => ` Share ${share}: ${message}`);
  const amount = `${grouped(left.length)} of its ${counted(folder.record.shares, 'share')}`;
  return `The job in ${folder.path} is not finished, as ${amount} must still be run: ${listed(left)}.${reasons.join('')}`;
}

export function amountsOf(open: OpenJob): NonNullable<JobStatus['amounts']> {
  const { folder, order } = open;
  const [done, begun] = [folder.sharesWith('done'), folder.sharesWith('progress')];
  const shares = order.shares.map((amount, at) => {
    const noted = (): number | undefined => open.get<number>(`progress-${at + 1}`);
    return { ...amount, fraction: done.has(at + 1) ? 1 : (begun.has(at + 1) && noted()) || 0 };
  });
  return {
    doneBytes: Math.round(sum(shares, ({ bytes, fraction }) => bytes * fraction)),
    totalBytes: sum(shares, ({ bytes }) => bytes),
    doneFiles: Math.round(sum(shares, ({ files, fraction }) => files * fraction)),
    totalFiles: sum(shares, ({ files }) => files),
  };
}

export function statusOf(folder: JobFolder, keyring: Keyring): JobStatus {
  const { command, set, shares, keys, keyFile = null } = folder.record;
  const isLocked = !!keys && !tryUnlockJob(folder, keyring);
  const open = isLocked ? undefined : new OpenJob(folder, keyring);
  return {
    ...{ job: folder.path, command, archive: set, shares },
    sharesLeft: folder.sharesLeft(),
    ended: !!folder.ending,
    keyFile: hasJobKey(folder) ? keyFile : null,
    amounts: open ? amountsOf(open) : null,
    errors: open ? errorsOf(open) : [],
    queue: [],
  };
}

/** How far a job has got, and what Slurm has of it if it was submitted there. */
export async function jobStatus(job: string, options: KeyOptions = {}): Promise<JobStatus> {
  checkOptions(KEY_OPTIONS, options);
  const folder = new JobFolder(job);
  const queue = folder.has(SUBMISSION) && !folder.ending ? await queueOf(folder) : [];
  return { ...statusOf(folder, keyringForJob(folder, options)), queue };
}
