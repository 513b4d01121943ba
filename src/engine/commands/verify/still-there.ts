// A comparison may take hours, and reads little of the archive. Another job may replace that meanwhile.
import type { Archive } from '../../archive/archive.js';
import { storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { ColdframeError } from '../../base/errors.js';

/** Throws unless the archive's name still leads to the commit that had this digest. Later ones may follow it. */
export async function requireStillThere(archive: Archive, digest: string): Promise<void> {
  // It fails the verification as it is, and opening it again may mean a search of all its bytes.
  if (archive.last.damage.length > 0) return;
  const { path, catalog } = archive;
  const isThere = await withArchiveFile(path, (file) => {
    const now = storedArchiveIn(file, path, catalog.commit.number);
    return now.last.damage.length === 0 && now.digest === digest;
  }).catch((error: unknown) => {
    if (error instanceof ColdframeError) return false;
    throw error;
  });
  if (isThere) return;
  const message = `${path} was replaced, moved or damaged while it was compared. Keep the originals, and verify it again.`;
  throw new ColdframeError('failed', message);
}
