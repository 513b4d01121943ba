import type { Archive } from '../../archive/archive.js';
import { archiveIn, storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { protectionWhenWhole } from '../../archive/parity/protection.js';
import { ColdframeError, orDamage } from '../../base/errors.js';
import { auditOnPool } from '../../pipeline/check/audit-frames.js';
import type { Job } from '../../pipeline/job.js';
import type { VerifyReport } from '../../reports.js';
import { allDamage, assessProtection, explainUnreadable } from './assess.js';
import { checkedAmong } from './check-entries.js';
import type { VerifyRequest } from './request.js';
import { verifySet } from './set/verify-set.js';
import { whileStillThere } from './still-there.js';

export function requireNoSelection({ against, include }: VerifyRequest): void {
  if (against || include?.length) {
    throw new ColdframeError(
      'usage',
      'A check of the stored bytes cannot select or compare files.',
    );
  }
}

async function auditStored(open: Archive, job: Job): Promise<VerifyReport> {
  const [{ length }, { size }] = [open.last, open.stored];
  job.begin('verifying', length);
  const audited = await auditOnPool(open, job);
  const info = open.info();
  const damage = allDamage(open, audited);
  const ok = damage.length === 0;
  return {
    ...info,
    ok,
    storedOnly: true,
    entries: [],
    checked: checkedAmong([]),
    damage,
    damagedFiles: [],
    uncommittedBytes: Math.max(0, size - length),
    protection: ok ? protectionWhenWhole(open) : await assessProtection(open, damage, false, job),
    parts: [],
    oldParts: [],
    differences: null,
    ...job.dispatcher.report(),
    elapsedMs: job.elapsedMs,
  };
}

/**
 * Checks every byte against its digest, and decodes nothing. With a key, that also shows that each
 * frame is one that a holder of the key wrote there.
 */
export function verifyStored(
  path: string,
  { commit, against, include }: VerifyRequest,
  job: Job,
  usesKey = job.keyring.isGiven,
): Promise<VerifyReport> {
  requireNoSelection({ against, include });
  const { keyring } = job;
  return withArchiveFile(path, async (file) => {
    file.store.evictFromCache();
    const open = orDamage(() =>
      usesKey ? archiveIn(file, path, { commit, keyring }) : storedArchiveIn(file, path, commit),
    );
    if (open instanceof ColdframeError) throw await explainUnreadable(open, path, file, job);
    return whileStillThere(open, () =>
      open.set ? verifySet(open, { commit, storedOnly: true }, job) : auditStored(open, job),
    );
  });
}
