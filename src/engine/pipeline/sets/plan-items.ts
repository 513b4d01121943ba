// What a set's plan holds of each path. It is stored as JSON, and only for the time of the job.
import type { BigIntStats } from 'node:fs';
import { sha256 } from '../../base/bytes.js';
import { nameOf, parentOf, type PathText } from '../../base/path-text.js';
import { withoutMateMarks } from '../../formats/reads/mates.js';
import type { InputHandle } from '../scan/input.js';
import type { Sighting } from '../scan/walk.js';

export interface SourceItem {
  type: 'file' | 'folder' | 'link';
  path: PathText;
  /** Changes whenever a file does, a folder's names do, or a link's target does. */
  stamp: string;
  size?: number;
  isFollowed?: boolean;
  hardLink?: PathText;
  /** See `ContentNames`. */
  contentName?: PathText;
  keptBecause?: string;
}

export type PlanItem =
  | SourceItem
  | { type: 'omission'; path: PathText; reason: string; missing: boolean }
  /** See `PartRecord`. The row is CBOR, in base64. */
  | { type: 'restated'; path: PathText; row: string }
  | { type: 'cleared'; path: PathText };

export function isSourceItem(item: PlanItem): item is SourceItem {
  return 'stamp' in item;
}

export const bytesOfItem = (item: PlanItem): number =>
  item.type === 'file' ? (item.size ?? 0) : 0;

/** Its last field, the time of the last change, is not the same in a copy. */
export function fileStamp({ size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${size} ${mtimeNs} ${ctimeNs}`;
}

export function stampOfHandle({ size, modifiedNs, changedNs }: InputHandle): string {
  return `${size} ${modifiedNs} ${changedNs}`;
}

export function folderStamp(names: string[] = []): string {
  return sha256(Buffer.from(JSON.stringify(names))).toString('base64');
}

export function itemOf({
  path,
  stats,
  names,
  linkTarget,
  hardLink,
  ...found
}: Sighting): SourceItem {
  const isFollowed = found.isFollowed || undefined;
  if (linkTarget !== undefined) return { type: 'link', path, stamp: linkTarget };
  if (stats.isDirectory()) return { type: 'folder', path, stamp: folderStamp(names), isFollowed };
  return {
    type: 'file',
    path,
    stamp: fileStamp(stats),
    size: Number(stats.size),
    isFollowed,
    hardLink,
  };
}

/** How much two neighbours belong together. Cuts go where it is least. */
export const Bond = { sameFolder: 1, sameSeries: 2, companions: 3, perLevel: 4 } as const;

const FASTQ_NAME = /\.f(?:ast)?q(?:\.(?:gz|bgzf?))?$/i;

/** The same for mates, and for a recording and its header. */
function stemOf(path: PathText): string {
  const name = nameOf(path);
  return FASTQ_NAME.test(name) ? withoutMateMarks(name) : name.replace(/\.[^.]*(?:\.gz)?$/i, '');
}

export function bondBetween(before: PlanItem, after: PlanItem): number {
  const one = (before.type === 'folder' ? before.path : parentOf(before.path)).split('/');
  const other = parentOf(after.path).split('/');
  let levels = 0;
  while (one[levels] && one[levels] === other[levels]) levels++;
  const areSiblings =
    before.type === 'file' &&
    after.type === 'file' &&
    parentOf(before.path) === parentOf(after.path);
  if (!areSiblings) return levels * Bond.perLevel;
  const areCompanions = stemOf(before.path) === stemOf(after.path);
  return levels * Bond.perLevel + (areCompanions ? Bond.companions : Bond.sameFolder);
}
