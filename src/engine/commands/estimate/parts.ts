import { sum } from '../../base/collections.js';
import type { DiskInput } from '../../pipeline/scan/input.js';
import { bytesOfItem } from '../../pipeline/sets/plan-items.js';
import { PARTS_OF_SOURCE_PER_SHARE } from '../../pipeline/sets/set-job.js';
import { ShareCutter } from '../../pipeline/sets/share-cutter.js';

/** A part ends between folders where it can, and so a little early. */
const USUAL_FILL = 0.9;

/** How many parts these files make, if they take `archiveBytes` in all. No part holds two shares. */
export function likelyParts(files: DiskInput[], archiveBytes: number, partSize: number): number {
  const cutter = new ShareCutter(PARTS_OF_SOURCE_PER_SHARE * partSize);
  const shares: number[] = [];
  for (const { attributes, size } of files) {
    const share = cutter.add({ type: 'file', path: attributes.path, stamp: '', size });
    if (share) shares.push(sum(share, bytesOfItem));
  }
  shares.push(...cutter.rest().map((share) => sum(share, bytesOfItem)));
  const shrinking =
    archiveBytes /
    Math.max(
      1,
      sum(files, ({ size }) => size),
    );
  const partsOf = (bytes: number): number =>
    bytes <= partSize ? 1 : Math.ceil(bytes / (USUAL_FILL * partSize));
  return Math.max(
    1,
    sum(shares, (bytes) => partsOf(bytes * shrinking)),
  );
}
