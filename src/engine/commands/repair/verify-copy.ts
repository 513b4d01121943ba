import { storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import type { EntryHooks } from '../../options.js';
import type { Job } from '../../pipeline/job.js';
import type { VerifyReport } from '../../reports.js';
import { verifyStored } from '../verify/stored-only.js';
import { verifyWith } from '../verify/verify.js';

/** Mending needs no key. With one, every file is decoded too. */
export async function verifyCopy(
  path: string,
  { onEntries }: EntryHooks,
  job: Job,
  warnings: string[],
): Promise<VerifyReport> {
  const { keyring } = job;
  const keys = await withArchiveFile(
    path,
    (file) => storedArchiveIn(file, path).last.commit.root.keys,
  );
  if (!keys || keyring.tryUnlock(keys)) return verifyWith(path, { onEntries }, job);
  if (keyring.isGiven)
    warnings.push('The key that was given does not open the archive, so no file was decoded.');
  return verifyStored(path, {}, job, false);
}
