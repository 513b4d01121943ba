import { withArchive, type Archive } from '../archive/archive.js';
import { existingDestination } from '../archive/destination.js';
import { currentCovers } from '../archive/parity/cover.js';
import { listedCovers } from '../archive/parity/find-covers.js';
import { protectionWhenWhole } from '../archive/parity/protection.js';
import { diskStorage } from '../archive/storage.js';
import { ColdframeError, damage } from '../errors.js';
import type { ProtectOptions } from '../options.js';
import type { ProtectReport } from '../reports.js';
import { mendingSentence } from '../wording.js';
import { runJob } from './job.js';
import { verify } from './verify.js';
import { writingTo } from './write-commit.js';

function isCoveredAsOne(archive: Archive, percent: number): boolean {
  return (
    archive.last.commit.root.parity === percent &&
    currentCovers(listedCovers(archive)).length === 1 &&
    protectionWhenWhole(archive).survivesBytes > 0
  );
}

/** Verifies an archive, then appends a commit whose repair data covers all of it. */
export function protect(
  archive: string,
  percent: number,
  options: ProtectOptions = {},
): Promise<ProtectReport> {
  return runJob({ ...options, parity: percent } as ProtectOptions, async (job) => {
    if (!(percent > 0)) throw new ColdframeError('usage', 'The percentage must be above 0.');
    const destination = existingDestination(options.storage ?? diskStorage, archive);
    return writingTo(
      destination,
      job,
      async (begin) => {
        const { ok, protection } = await verify(archive, options);
        if (!ok) {
          const verdict = mendingSentence(protection.mendable === true);
          throw damage(`${archive} is damaged, so no repair data was added. ${verdict}`);
        }
        await withArchive(archive, {}, async (before) => {
          if (isCoveredAsOne(before, percent)) return;
          const { omitted } = before.catalog;
          await begin(before).complete({ entries: [], omitted, parityPercent: percent });
        });
        return withArchive(archive, {}, (after) => ({
          ...after.info(),
          survivesBytes: protectionWhenWhole(after).survivesBytes,
          warnings: destination.warnings,
          elapsedMs: job.elapsedMs,
        }));
      },
      false,
    );
  });
}
