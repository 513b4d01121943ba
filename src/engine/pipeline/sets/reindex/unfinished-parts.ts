import { join } from 'node:path';
import { fromBase64 } from '../../../archive/keys/encryption.js';
import { LockedError } from '../../../archive/keys/keyring.js';
import type { WorkFolder } from '../../../archive/set/work-folder.js';
import { keyOfJob, mayHaveCounted } from '../../../archive/set/written-add.js';
import { exists } from '../../../store/disk.js';
import type { Job } from '../../job.js';

/** The parts of a job that had not changed the set yet. One that has come to its index may have. */
export function unfinishedParts(
  work: WorkFolder,
  { keyring }: Job,
  listed: { name: string }[] = [],
): string[] {
  const { claim } = work;
  if (!claim || claim.before === null) return [];
  const names = work.partsOf(claim);
  const own = new Set(names);
  const isListed = listed.some(({ name }) => own.has(name));
  if (isListed || (claim.after && !work.isPending(claim))) return [];
  // The record of a rewriting may be older than its end. Once the old parts are gone, the new are all there is.
  const { folder, forerunners } = work;
  if (forerunners.length > 0 && !forerunners.some((name) => exists(join(folder, name)))) return [];
  try {
    // The passphrase would be asked for next in any case.
    if (claim.keys) keyring.unlock(fromBase64(claim.keys), folder);
  } catch (error) {
    if (!(error instanceof LockedError)) throw error;
  }
  return mayHaveCounted(work, keyOfJob(work, keyring)) === false ? names : [];
}
