import type { Archive } from '../../archive/archive.js';
import { protectionWhenWhole } from '../../archive/parity/protection.js';
import type { PartRow } from '../../archive/set/records.js';
import { damage } from '../../base/errors.js';
import { counted } from '../../base/wording.js';
import type { WriteOptions } from '../../options.js';
import type { Job } from '../../pipeline/job.js';
import type { ProtectReport } from '../../reports.js';
import { auditOnPool } from '../../pipeline/check/audit-frames.js';
import { blamingDamageOn, verifyAllVersions } from '../remove/rewrite.js';
import { withLockedSet } from './locked-set.js';
import { isHere, requirePresent, withListedPart } from './rewrite/rewrite-parts.js';

const OUTCOME = 'no repair data was added';

async function verifyKept(index: Archive, rows: PartRow[], job: Job): Promise<void> {
  const [fault] = await auditOnPool(index, job);
  if (fault) throw damage(`in its index, ${fault.what}`);
  const verifyPart = (part: Archive): Promise<void> =>
    verifyAllVersions(part, [[...part.catalog.entries()]], job);
  for (const row of rows) await withListedPart(index, row, job, verifyPart);
}

/** A part is never appended to, so one with less repair data is written again. The others are verified. */
export function protectSet(
  folder: string,
  parity: number,
  options: WriteOptions,
  job: Job,
): Promise<ProtectReport> {
  return withLockedSet(folder, 'protect', options, job, async (set) => {
    const { index, warnings } = set;
    const rows = index.set?.parts ?? [];
    const isWeak = (row: PartRow): boolean => index.commit(row.commit).root.parity < parity;
    const [weak, strong] = [rows.filter(isWeak), rows.filter((row) => !isWeak(row))];
    requirePresent(index, weak, OUTCOME);
    const present = strong.filter((row) => isHere(index, row));
    await blamingDamageOn(index, OUTCOME, verifyKept(index, present, job));
    if (present.length < strong.length)
      warnings.push(
        `With enough repair data, but not here to be verified: ${counted(strong.length - present.length, 'part')}.`,
      );
    const [changed] =
      weak.length > 0
        ? await set.rewrite(weak, { parity, encryption: index.encryption, outcome: OUTCOME })
        : [{ ...index.info(), rewritten: [], warnings }];
    const { survivesBytes } = protectionWhenWhole(set.index);
    return { ...changed, survivesBytes, elapsedMs: job.elapsedMs };
  });
}
