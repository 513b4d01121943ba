// What the records keep of a copy once a read has met damage in it.
import { join } from 'node:path';
import type { ArchiveInfo, PartInfo } from '../engine/index.js';
import { isDamaged, onlyDamageOf, stampOf, unknownCopy } from './copies.js';
import { partStampsOf, stillKnown } from './parts.js';
import type { Records } from './records.js';

/** `listed` is null if the archive does not open. */
export async function doubt(
  records: Records,
  archive: string,
  listed: ArchiveInfo | null,
): Promise<void> {
  const stamp = await stampOf(archive);
  const recorded = await records.readCopy(stamp);
  const isKnown = isDamaged(stillKnown(recorded, await partStampsOf(archive)));
  // The damage that a set is known to have may end with its part, and this may lie in another.
  const doubted = !isKnown || !!listed?.set;
  await records.writeCopy(stamp, {
    ...(isKnown ? onlyDamageOf(recorded) : unknownCopy()),
    doubted,
  });
}

/** A part that has been opened alone has checks of its own. */
export async function takeBackParts(
  records: Records,
  folder: string,
  parts: PartInfo[],
): Promise<void> {
  for (const { name } of parts) {
    const stamp = await stampOf(join(folder, name));
    const recorded = await records.readCopy(stamp);
    if (!isDamaged(recorded) && Object.keys(recorded.commits).length > 0)
      await records.writeCopy(stamp, unknownCopy());
  }
}
