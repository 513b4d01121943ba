import { setImmediate } from 'node:timers/promises';
import { ColdframeError } from '../errors.js';

/** Lets other requests in between two steps of a long read, and ends it if it was cancelled. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  await setImmediate();
  if (signal?.aborted) throw new ColdframeError('cancelled', 'Cancelled.');
}
