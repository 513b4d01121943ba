import { setImmediate } from 'node:timers/promises';
import { ColdframeError } from '../base/errors.js';

/** Lets other requests in between two steps of a long read, and ends it if it was cancelled. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  await setImmediate();
  if (signal?.aborted) throw new ColdframeError('cancelled', 'Cancelled.');
}

/** Long work, which yields wherever it may be paused. */
export type Steps<Result = void> = Generator<void, Result>;

export async function withPauses<Result>(
  steps: Steps<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  for (;;) {
    await pause(signal);
    const { done, value } = steps.next();
    if (done) return value;
  }
}

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}
