import type { Archive } from '../archive/archive.js';
import { KEY_OPTIONS, type KeyOptions } from '../archive/keys/key-options.js';
import { withArchive } from '../archive/open-archive.js';
import { currentCovers, floorFor } from '../archive/parity/cover.js';
import { listedCovers } from '../archive/parity/find-covers.js';
import { protectionWhenWhole } from '../archive/parity/protection.js';
import { setFolderOf } from '../archive/set/places.js';
import { existingDestination } from '../archive/writing/existing-destination.js';
import { ColdframeError, damage } from '../base/errors.js';
import { percentOption } from '../base/option.js';
import { JOB_OPTIONS, type WriteOptions } from '../options.js';
import { claimOf } from '../pipeline/commit/unfinished-job.js';
import { writingTo } from '../pipeline/commit/write-commit.js';
import { runJob } from '../pipeline/job.js';
import { mendingSentence } from '../protection-words.js';
import type { ProtectReport } from '../reports.js';
import { diskStorage } from '../store/storage.js';
import { protectSet } from './sets/protect-set.js';
import { verifyWith } from './verify/verify.js';

export const PROTECT_OPTIONS = {
  ...JOB_OPTIONS,
  ...KEY_OPTIONS,
  /** The API takes this as an argument. */
  parity: percentOption({
    flag: '--parity <percent>',
    help: 'how much repair data (default: 5, or more if it has more)',
  }),
};
export type ProtectOptions = WriteOptions & KeyOptions;

function isCoveredAsOne(archive: Archive, percent: number): boolean {
  return (
    archive.last.commit.root.parity === percent &&
    currentCovers(listedCovers(archive)).length === 1 &&
    protectionWhenWhole(archive).survivesBytes >= floorFor(archive.last.commit.recordEnd, percent)
  );
}

/** Verifies an archive, then appends a commit whose repair data covers all of it. */
export function protect(
  archive: string,
  percent: number,
  options: ProtectOptions = {},
): Promise<ProtectReport> {
  return runJob(PROTECT_OPTIONS, { ...options, parity: percent } as ProtectOptions, async (job) => {
    if (!(percent > 0)) throw new ColdframeError('usage', 'The percentage must be above 0.');
    const folder = setFolderOf(archive);
    if (folder !== undefined) return protectSet(folder, percent, options, job);
    const { keyring } = job;
    const destination = existingDestination(
      options.storage ?? diskStorage,
      archive,
      claimOf('protect', [], { keyring }),
    );
    return writingTo(
      destination,
      job,
      async (writing) => {
        const { ok, protection } = await verifyWith(archive, {}, job);
        if (!ok) {
          const verdict = mendingSentence(protection.mendable === true);
          throw damage(`${archive} is damaged, so no repair data was added. ${verdict}`);
        }
        return withArchive(archive, { keyring }, async (before) => {
          const contents = { entries: [], parityPercent: percent, coversAll: true };
          const after = isCoveredAsOne(before, percent)
            ? before
            : await writing.begin(before).complete(contents);
          return {
            ...after.info(),
            rewritten: [],
            survivesBytes: protectionWhenWhole(after).survivesBytes,
            warnings: destination.warnings,
            elapsedMs: job.elapsedMs,
          };
        });
      },
      false,
    );
  });
}
