import { closeSync, openSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { ColdframeError } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import type { Runtime } from '../../runtime/runtime.js';
import { WriterLocks } from '../../store/lock.js';

const LOCK_POLL_MS = 250;

/** Makes the file where need be, and locks it once no other process does. */
export async function waitForLock(path: string, job: Runtime): Promise<WriterLocks> {
  closeSync(openSync(onDisk(path), 'a', 0o600));
  for (const locks = new WriterLocks(); ; await job.waitFor(setTimeout(LOCK_POLL_MS))) {
    try {
      locks.take(path);
      return locks;
    } catch (error) {
      locks.release();
      if (!(error instanceof ColdframeError)) throw error;
      await job.advance();
    }
  }
}
