import type { ArchiveFile } from '../archive-file.js';
import type { OnAudited } from '../audit.js';
import type { Cover } from './cover.js';
import { GroupCoder, type Patch } from './group.js';

export interface Mending {
  complete: boolean;
  mendedCells: number;
  /** The longest further run of bad bytes that the cover is sure to mend. */
  survivesBytes: number;
}

/** Works out what it can of the covered bytes that are wrong. */
export async function mendCover(
  file: ArchiveFile,
  cover: Cover,
  onPatch: (patch: Patch) => void,
  onDone: OnAudited,
): Promise<Mending> {
  const coder = new GroupCoder(file, cover);
  let complete = true;
  let mendedCells = 0;
  let spareCells = cover.parityCells;
  for (let group = 0; group < cover.groups; group++) {
    const result = coder.mend(group);
    for (const patch of result.patches) onPatch(patch);
    complete &&= result.complete;
    mendedCells += result.patches.length;
    spareCells = Math.min(spareCells, result.spareCells);
    await onDone(cover.groupBytes);
  }
  return { complete, mendedCells, survivesBytes: cover.mendableRunBytes(spareCells) };
}
