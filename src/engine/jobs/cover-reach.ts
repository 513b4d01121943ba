import type { Archive } from '../archive/archive.js';
import { auditArchive } from '../archive/audit.js';
import type { Job } from './job.js';

/** An archive that grows by half or more is worth covering afresh. */
const LARGE_GROWTH = 0.5;

export interface Growth {
  dataBytes: number;
  entries: number;
  parityPercent: number;
}

/**
 * Whether a commit's repair data should cover the commits before it too. That gives the strongest
 * protection, but reads the whole archive and leaves the earlier repair data as dead weight.
 */
export async function coversAll(
  before: Archive | undefined,
  { dataBytes, entries, parityPercent }: Growth,
  job: Job,
  warnings: string[],
): Promise<boolean> {
  if (!before || parityPercent === 0) return false;
  const { commit, length } = before.last;
  const wanted =
    entries === 0 || parityPercent > commit.root.parity || dataBytes >= LARGE_GROWTH * length;
  if (!wanted) return false;

  // Repair data made from damaged bytes would vouch for the damage.
  job.begin('verifying', length);
  const [fault] = await auditArchive(before, (bytes) => job.advance(bytes));
  if (fault) {
    warnings.push(
      `An earlier commit is damaged (${fault.what}), so the new repair data covers only the new commit. Verify the archive.`,
    );
  }
  return !fault;
}
