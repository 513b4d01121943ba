import { ColdframeError } from '../../errors.js';
import type { Damage } from '../../reports.js';
import type { OnAudited } from '../audit.js';
import { orDamage, readStored } from '../frame-reader.js';
import type { Cover } from './cover.js';
import { GroupCoder, type Patch } from './group.js';

export interface Mending {
  complete: boolean;
  mendedCells: number;
  /** The longest further stretch that the cover is sure to mend. */
  survivesBytes: number;
}

const groupBytes = (cover: Cover): number => Math.ceil((cover.to - cover.from) / cover.groups);

/** Works out every frame of a cover's repair data from the bytes that are in the file. */
export async function encodeCover(
  descriptor: number,
  cover: Cover,
  onFrame: (frame: Patch) => void,
  onDone: OnAudited,
): Promise<void> {
  const coder = new GroupCoder(descriptor, cover);
  for (let group = 0; group < cover.groups; group++) {
    for (const frame of coder.encode(group)) onFrame(frame);
    await onDone(groupBytes(cover));
  }
}

export function isInFile(descriptor: number, { offset, bytes }: Patch): boolean {
  const stored = orDamage(() => readStored(descriptor, offset, bytes.length));
  return !(stored instanceof ColdframeError) && stored.equals(bytes);
}

/** A digest shows only that repair data is as it was written. This shows that it is right. */
export async function checkCover(
  descriptor: number,
  cover: Cover,
  onDone: OnAudited,
): Promise<Damage[]> {
  let right = true;
  await encodeCover(descriptor, cover, (frame) => (right &&= isInFile(descriptor, frame)), onDone);
  const what = `the repair data at byte ${cover.to} does not fit what it covers`;
  return right ? [] : [{ offset: cover.to, length: cover.end - cover.to, what }];
}

/** Works out what it can of the covered bytes that are wrong. */
export async function mendCover(
  descriptor: number,
  cover: Cover,
  onPatch: (patch: Patch) => void,
  onDone: OnAudited,
): Promise<Mending> {
  const coder = new GroupCoder(descriptor, cover);
  let complete = true;
  let mendedCells = 0;
  let spareCells = cover.parityCells;
  for (let group = 0; group < cover.groups; group++) {
    const result = coder.mend(group);
    for (const patch of result.patches) onPatch(patch);
    complete &&= result.complete;
    mendedCells += result.patches.length;
    spareCells = Math.min(spareCells, result.spareCells);
    await onDone(groupBytes(cover));
  }
  return { complete, mendedCells, survivesBytes: cover.stretchBytes(spareCells) };
}
