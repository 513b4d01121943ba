// What `verify` has to say about repair.
import { closeSync, fstatSync } from 'node:fs';
import type { Archive } from '../archive/archive.js';
import { NotAnArchive } from '../archive/last-commit.js';
import { currentCovers } from '../archive/parity/cover.js';
import { listedCovers } from '../archive/parity/find-covers.js';
import {
  mendableWithoutCatalog,
  protectionWhenDamaged,
  protectionWhenWhole,
} from '../archive/parity/protection.js';
import { ColdframeError, damage as damageError, isDamage } from '../errors.js';
import { openForReading } from '../layout/disk-probe.js';
import type { Damage, Protection } from '../reports.js';
import { mendingSentence } from '../wording.js';
import { checkCover } from './cover-work.js';
import type { Job } from './job.js';

/** Checks the repair data against what it covers, and adds any fault in it to `damage`. */
export async function assessProtection(
  archive: Archive,
  damage: Damage[],
  filesLost: boolean,
  job: Job,
): Promise<Protection> {
  const covers = currentCovers(listedCovers(archive));
  if (covers.length > 0) job.begin('checking', archive.last.length);
  if (damage.length === 0) {
    for (const cover of covers) {
      damage.push(...(await checkCover(archive.descriptor, cover, job)));
    }
  }
  if (damage.length === 0 && !filesLost) return protectionWhenWhole(archive);
  return protectionWhenDamaged(archive, damage, filesLost, (bytes) => job.advance(bytes));
}

/** Whether an error in opening a file may be damage that repair data could mend. */
export function mayBeMendable(error: unknown): error is ColdframeError {
  return isDamage(error) || error instanceof NotAnArchive;
}

/** Throws the error that an archive could not be opened with, and says whether repair can help. */
export async function explainUnreadable(error: unknown, path: string, job: Job): Promise<never> {
  if (!mayBeMendable(error)) throw error;
  const descriptor = openForReading(path);
  try {
    job.begin('checking', fstatSync(descriptor).size);
    const mendable = await mendableWithoutCatalog(descriptor, (bytes) => job.advance(bytes));
    if (mendable === undefined) {
      throw isDamage(error) ? damageError(`${error.message} No repair data was found.`) : error;
    }
    const what =
      error instanceof NotAnArchive ? `${path} has lost its header and catalog.` : error.message;
    throw damageError(`${what} ${mendingSentence(mendable)}`, error);
  } finally {
    closeSync(descriptor);
  }
}
