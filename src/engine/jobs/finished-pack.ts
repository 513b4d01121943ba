import { existsSync, statSync } from 'node:fs';
import { accessTo } from '../archive/access.js';
import { withArchive } from '../archive/archive.js';
import { newDestination } from '../archive/destination.js';
import { diskStorage } from '../archive/storage.js';
import { ColdframeError } from '../errors.js';
import type { PackOptions } from '../options.js';
import { onDisk } from '../path-text.js';
import type { PackReport, VerifyReport } from '../reports.js';
import { placeWarnings } from './archive-place.js';
import type { Job } from './job.js';
import { idleReport } from './pack-report.js';
import { claimOf, leftoverAt } from './unfinished-job.js';
import { verifyWith } from './verify.js';
import { writingTo } from './write-commit.js';

/** Whether it is whole, and holds these sources and no others, but for what it says that it lacks. */
function holdsSources({ damage, damagedFiles, differences, omitted }: VerifyReport): boolean {
  if (!differences || damage.length + damagedFiles.length + differences.filesOutside > 0)
    return false;
  const { compared, changed, missing, added, unreadable } = differences;
  const lacking = new Set(omitted.filter((one) => one.missing).map(({ path }) => path));
  const differing = [...changed, ...missing, ...added, ...unreadable.map(({ path }) => path)];
  return (
    compared.every(({ relation }) => relation === 'same') &&
    differing.every((path) => lacking.has(path))
  );
}

/** The report of a `pack` that is resumed though it has finished, as a requeued cluster job is. */
export async function finishedPack(
  sources: string[],
  archive: string,
  job: Job,
  options: PackOptions,
): Promise<PackReport | undefined> {
  const partial = `${archive}.partial`;
  const isNamed = existsSync(onDisk(archive));
  const leftover = leftoverAt(partial);
  if (leftover ? !leftover.finished : !isNamed) return undefined;

  const found = await verifyWith(leftover ? partial : archive, { against: sources }, job).catch(
    (error: unknown) => {
      if (error instanceof ColdframeError && error.kind !== 'cancelled') return undefined;
      throw error;
    },
  );
  if (!found || !holdsSources(found)) {
    if (options.force || leftover) return undefined;
    const message = `${archive} already exists, and is not a whole archive of these sources as they are now. There is no job to resume.`;
    throw new ColdframeError('failed', message);
  }
  const warnings = placeWarnings(sources, archive);
  if (leftover) {
    const claim = { ...claimOf('pack', sources, options), keeps: () => true };
    const storage = options.storage ?? diskStorage;
    // Where both names are one file, the job died between giving one and taking the other away.
    if (isNamed && statSync(onDisk(partial)).ino === statSync(onDisk(archive)).ino)
      storage.remove(partial);
    else {
      const destination = newDestination(storage, archive, {
        ...claim,
        access: accessTo([]),
        force: options.force,
      });
      await writingTo(destination, job, () => Promise.resolve());
    }
  }
  return withArchive(archive, {}, (open) => ({
    ...idleReport(open, job),
    entries: found.entries,
    warnings,
  }));
}
