// What `verify` has to say about repair.
import type { Archive } from '../../archive/archive.js';
import type { ArchiveFile } from '../../archive/archive-file.js';
import { currentCovers } from '../../archive/parity/cover.js';
import { listedCovers } from '../../archive/parity/find-covers.js';
import {
  mendableWithoutCatalog,
  protectionWhenDamaged,
  protectionWhenWhole,
} from '../../archive/parity/protection.js';
import { setFolderOf } from '../../archive/set/places.js';
import { damage as damageError, type ColdframeError } from '../../base/errors.js';
import { checkCover } from '../../pipeline/check/encode-cover.js';
import type { Job } from '../../pipeline/job.js';
import { mendingSentence } from '../../protection-words.js';
import type { Damage, Protection } from '../../reports.js';

/** What opening the archive has met, and what an audit has. What lies past a cut is one loss, however many frames it held. */
export function allDamage({ damage, stored, last }: Archive, audited: Damage[] = []): Damage[] {
  const { size } = stored;
  const isPresent = ({ offset, length }: Damage): boolean =>
    size >= last.length || offset + length <= size;
  return [...damage, ...audited.filter(isPresent)];
}

/** Checks the repair data against what it covers, and adds any fault in it to `damage`. */
export async function assessProtection(
  archive: Archive,
  damage: Damage[],
  filesLost: boolean,
  job: Job,
): Promise<Protection> {
  const covers = currentCovers(listedCovers(archive));
  if (covers.length > 0) job.begin('checking', (damage.length > 0 ? 2 : 1) * archive.last.length);
  if (damage.length === 0) {
    for (const cover of covers) {
      damage.push(...(await checkCover(archive.stored, cover, job)));
    }
  }
  if (damage.length === 0 && !filesLost) return protectionWhenWhole(archive);
  return protectionWhenDamaged(archive, damage, filesLost, (bytes) => job.advance(bytes));
}

/** Adds to the damage that keeps an archive from opening whether repair can help. */
export async function explainUnreadable(
  fault: ColdframeError,
  path: string,
  file: ArchiveFile,
  job: Job,
): Promise<ColdframeError> {
  if (setFolderOf(path) !== undefined) {
    const hasAdvice = fault.parts.some((part) => typeof part !== 'string');
    return hasAdvice ? fault : damageError([...fault.parts, ' ', { advice: 'reindex' }], fault);
  }
  job.begin('checking', 2 * file.size);
  const mendable = await mendableWithoutCatalog(file, (bytes) => job.advance(bytes));
  const outlook = mendable === undefined ? 'No repair data was found.' : mendingSentence(mendable);
  return damageError(`${fault.message} ${outlook}`, fault);
}
