import { dirname, sep } from 'node:path';
import { newDestination } from '../archive/destination.js';
import { diskStorage } from '../archive/storage.js';
import { realPath } from '../layout/disk-probe.js';
import type { PackOptions } from '../options.js';
import type { PackReport } from '../reports.js';
import { contentNames } from './gzip-names.js';
import { commitIntake } from './intake.js';
import { runJob } from './job.js';
import { scan } from './scan.js';
import { writingTo } from './write-commit.js';

/** Whoever then deletes the originals would delete their archive with them. */
function placeWarnings(sources: string[], archive: string): string[] {
  const folder = realPath(dirname(archive)) + sep;
  return sources
    .filter((source) => folder.startsWith(realPath(source) + sep))
    .map((source) => `The archive lies inside ${source}. Move it before you delete that folder.`);
}

/** Packs files and folders into a new archive, and checks that every byte comes back. */
export function pack(
  sources: string[],
  archive: string,
  options: PackOptions = {},
): Promise<PackReport> {
  return runJob(options, async (job) => {
    const found = await scan(sources, job, [archive, `${archive}.partial`]);
    const intake = { ...found, contentNames: contentNames(found, job) };
    const destination = newDestination(options.storage ?? diskStorage, archive, options);
    return writingTo(destination, job, (begin) => {
      destination.warnings.push(...placeWarnings(sources, archive));
      return commitIntake(intake, { job, destination, pending: begin() }, options);
    });
  });
}
