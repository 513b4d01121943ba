import { newDestination } from '../archive/destination.js';
import { DEFAULT_PARITY } from '../archive/parity/protection.js';
import { diskStorage } from '../archive/storage.js';
import type { PackOptions } from '../options.js';
import type { PackReport } from '../reports.js';
import { placeWarnings } from './archive-place.js';
import { finishedPack } from './finished-pack.js';
import { contentNames } from './gzip-names.js';
import { accessToSources, commitIntake } from './intake.js';
import { runJob } from './job.js';
import { scan } from './scan.js';
import { asResumed, claimOf } from './unfinished-job.js';
import { writingTo } from './write-commit.js';

/** Packs files and folders into a new archive, and checks that every byte comes back. */
export async function pack(
  sources: string[],
  archive: string,
  options: PackOptions = {},
): Promise<PackReport> {
  [sources, options] = asResumed('pack', archive, sources, options);
  return runJob(options, async (job) => {
    const finished = options.resume && (await finishedPack(sources, archive, job, options));
    if (finished) return finished;

    const found = await scan(sources, job, [archive, `${archive}.partial`]);
    const intake = { ...found, contentNames: contentNames(found, job) };
    const destination = newDestination(options.storage ?? diskStorage, archive, {
      ...claimOf('pack', sources, options),
      access: accessToSources(found),
      force: options.force,
    });
    return writingTo(destination, job, (writing) => {
      destination.warnings.push(...placeWarnings(sources, archive));
      return commitIntake(intake, writing, {
        ...options,
        parity: options.parity ?? DEFAULT_PARITY,
      });
    });
  });
}
