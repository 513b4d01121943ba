// Leave to replace an archive is for the one that lay there then. Days may pass before a job ends.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setFolderOf } from '../../archive/set/places.js';
import { INDEX_NAME } from '../../archive/set/records.js';
import { ColdframeError, attempt } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';

/** The size and time of the archive, or of the set's index, at a name. Inodes may differ between machines. */
export function stampOfArchive(path: string): string | undefined {
  return attempt(`write ${path}`, () => {
    const folder = setFolderOf(path);
    const file = folder === undefined ? path : join(folder, INDEX_NAME);
    const stats = statSync(onDisk(file), { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.size} ${stats.mtimeNs}`;
  });
}

/** Says so if an archive lies at the name, and is not the one that had this stamp. */
export function whyNotReplaceable(path: string, stamp: string | undefined): string | undefined {
  const now = stampOfArchive(path);
  if (now === undefined || now === stamp) return undefined;
  return `${path} has been written since this job began, and may hold data that the job lacks.`;
}

export function requireReplaceable(path: string, stamp: string | undefined): void {
  const reason = whyNotReplaceable(path, stamp);
  if (reason) throw new ColdframeError('failed', [`${reason} `, { advice: 'move-or-replace' }]);
}
