// A job on a set that is cut short after its index leaves the old parts. The window cannot ask for
// that job again, since what it removed is no longer listed.
import { KEY_OPTIONS } from '../engine/archive/keys/key-options.js';
import { setFolderOf } from '../engine/archive/set/places.js';
import { withLockedSet } from '../engine/commands/sets/locked-set.js';
import { JOB_OPTIONS } from '../engine/options.js';
import { runJob } from '../engine/pipeline/job.js';
import type { Call } from './call.js';

export async function clearOldParts(archive: string, call: Call): Promise<{ warnings: string[] }> {
  const folder = setFolderOf(archive);
  if (folder === undefined) return { warnings: [] };
  return runJob({ ...JOB_OPTIONS, ...KEY_OPTIONS }, call, (job) =>
    withLockedSet(folder, 'remove', {}, job, async ({ warnings }) => ({ warnings })),
  );
}
