import type { Archive } from '../../archive/archive.js';
import { HEADER_BYTES } from '../../archive/header.js';
import { floorFor } from '../../archive/parity/cover.js';
import { firstWeakByte } from '../../archive/parity/protection.js';
import { auditOnPool } from '../check/audit-frames.js';
import type { Job } from '../job.js';

/** An archive that grows by half or more is worth covering afresh. */
export const LARGE_GROWTH = 0.5;

export interface Growth {
  /** About where the new commit's record ends. */
  end: number;
  parityPercent: number;
  coversAll?: boolean;
}

/**
 * Where a commit's repair data starts to cover, and its floor. Covering earlier commits too gives the
 * strongest protection, but reads them, and leaves their own repair data as dead weight.
 */
export async function planCover(
  before: Archive | undefined,
  { end, parityPercent, coversAll }: Growth,
  job: Job,
  warnings: string[],
): Promise<[from: number, floorBytes: number]> {
  const floorBytes = floorFor(end, parityPercent);
  if (!before) return [HEADER_BYTES, floorBytes];
  const { commit, length } = before.last;
  const afresh =
    coversAll || parityPercent > commit.root.parity || end >= (1 + LARGE_GROWTH) * length;
  const from = afresh ? HEADER_BYTES : firstWeakByte(before, floorBytes);
  if (from === length) return [from, floorBytes];

  // Repair data made from damaged bytes would vouch for the damage.
  job.begin('verifying', length - from);
  const audited = await auditOnPool(before, job, from);
  const [fault] = [...audited, ...before.damage];
  if (!fault) return [from, floorBytes];
  warnings.push(
    `An earlier commit is damaged (${fault.what}), so the new repair data covers only the new commit. Verify the archive.`,
  );
  return [length, floorBytes];
}
