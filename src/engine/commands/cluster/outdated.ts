// Days may pass between the steps of a job. What a share has found counts only while it holds.
import { STEPS } from './all-steps.js';
import type { StepError } from './job-folder.js';
import type { DoneShare, OpenJob } from './open-job.js';

export function isOutdated(open: OpenJob, share: number): boolean {
  const steps = STEPS[open.folder.record.command];
  const done = steps.stillHolds && open.get<DoneShare>(`done-${share}`);
  return !!done && !steps.stillHolds?.(open, share, done.result);
}

/** Such shares are no longer done, and say why. */
export async function dropOutdatedShares(
  open: OpenJob,
  pause?: () => Promise<void>,
): Promise<void> {
  const { folder } = open;
  const message =
    folder.record.command === 'verify'
      ? 'A part has changed, gone or arrived since it was verified.'
      : 'A restored file has changed or gone since, or a part has arrived.';
  for (const share of folder.sharesWith('done')) {
    if (isOutdated(open, share)) {
      folder.drop(`done-${share}`);
      await open.put(`error-${share}`, { kind: 'failed', message } satisfies StepError);
    }
    await pause?.();
  }
}
