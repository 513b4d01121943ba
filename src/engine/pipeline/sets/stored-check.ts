// What can be told of a part or an index without its key.
import type { Archive } from '../../archive/archive.js';
import type { ArchiveFile } from '../../archive/archive-file.js';
import { storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import type { PartCheck } from '../../archive/set/work-folder.js';
import { asBuffer } from '../../base/bytes.js';
import { ColdframeError } from '../../base/errors.js';
import { auditOnPool } from '../check/audit-frames.js';
import type { Job } from '../job.js';

export function opened(file: ArchiveFile, path: string): Archive | undefined {
  try {
    return storedArchiveIn(file, path);
  } catch (error) {
    if (error instanceof ColdframeError) return undefined;
    throw error;
  }
}

export async function isWhole(archive: Archive | undefined, job: Job): Promise<boolean> {
  if (!archive) return false;
  const faults = [...(await auditOnPool(archive, job)), ...archive.damage];
  return faults.length === 0 && archive.stored.size === archive.last.length;
}

/** Passes a file only if it is the listed part, with every byte as it was written. */
export function partChecker(job: Job): PartCheck {
  return (path, { digest }) =>
    withArchiveFile(path, (file) => {
      file.store.evictFromCache();
      const part = opened(file, path);
      return part?.digest === asBuffer(digest).toString('hex') && isWhole(part, job);
    });
}
