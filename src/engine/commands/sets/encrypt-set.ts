import type { Archive } from '../../archive/archive.js';
import { withArchive } from '../../archive/open-archive.js';
import { requireNoNeededStrays } from '../../archive/set/strays.js';
import type { Job } from '../../pipeline/job.js';
import type { EncryptReport } from '../../reports.js';
import type { EncryptOptions } from '../../options.js';
import { blamingDamageOn } from '../remove/rewrite.js';
import { requirePresent, rewriteParts } from './rewrite/rewrite-parts.js';
import { writeCopy } from './set-copy.js';

const OUTCOME = 'no copy was made';

/** The copy is a set of its own, so its parts are never taken for those of the plain one. */
export async function encryptSet(
  plain: Archive,
  source: string,
  output: string,
  options: EncryptOptions,
  job: Job,
): Promise<EncryptReport> {
  const { keyring } = job;
  const rows = plain.set?.parts ?? [];
  requireNoNeededStrays(plain);
  requirePresent(plain, rows, OUTCOME);
  const order = { ...options, command: 'encrypt', source, output };
  const { path, warnings } = await writeCopy(order, job, (target) => {
    const encryption = keyring.newEncryption(options.recipients);
    return blamingDamageOn(plain, OUTCOME, rewriteParts(plain, rows, { encryption }, target, job));
  });
  const info = await withArchive(path, { keyring }, (open) => open.info());
  return { ...info, source: plain.path, warnings, elapsedMs: job.elapsedMs };
}
