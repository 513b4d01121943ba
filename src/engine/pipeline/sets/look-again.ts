// What has happened to the sources of a set since they were planned and packed.
import { statSync } from 'node:fs';
import { nameOf, onDisk, parentOf, type PathText } from '../../base/path-text.js';
import type { Omission } from '../../reports.js';
import { namesInFolder } from '../../store/disk.js';
import { linkTargetAt } from '../../store/links.js';
import type { Job } from '../job.js';
import { CHANGED_LATE, uncheckable } from '../scan/changed-since.js';
import { changesAt } from '../scan/scan.js';
import { lacking, otherThan } from '../scan/walk.js';
import {
  fileStamp,
  folderStamp,
  isSourceItem,
  type PlanItem,
  type SourceItem,
} from './plan-items.js';
import { locationOf } from './plan-walk.js';
import type { SetJob } from './set-job.js';
import type { ShareState } from './share-state.js';

const ITEMS_PER_PAUSE = 256;

export interface SecondLook {
  /** What has changed or appeared. */
  late: Omission[];
  /** Of an `add`: the files that the set had already, and what it left out without a new record of that. */
  unchanged: PathText[];
  unrecorded: Omission[];
}

export function stampNow(type: SourceItem['type'], location: string): string {
  if (type === 'link') return linkTargetAt(location);
  if (type === 'folder') return folderStamp(namesInFolder(location));
  return fileStamp(statSync(onDisk(location), { bigint: true }));
}

/** Each list of the plan, with the state of its share if it is one. */
function* listsOf(set: SetJob, states: ShareState[]): Generator<[PlanItem[], ShareState?]> {
  for (const state of states) yield [set.itemsOf('share', state.share), state];
  for (let number = 1; number <= set.plan.watched; number++) yield [set.itemsOf('watched', number)];
}

/** `ownFolders` are the set's names, which are no news in a source. */
export async function lookAgain(
  set: SetJob,
  states: ShareState[],
  ownFolders: string[],
  job: Job,
): Promise<SecondLook> {
  const found: SecondLook = { late: [], unchanged: [], unrecorded: [] };
  const changedFolders = new Map<PathText, string[]>();
  for (const [items, state] of listsOf(set, states)) {
    const parts = state?.parts ?? [];
    const stamps: Record<number, string> = Object.assign(
      {},
      ...parts.map(({ receipt }) => receipt?.stamps),
    );
    const told = new Set(parts.flatMap(({ omitted }) => omitted.map(({ path }) => path)));
    for (const [index, item] of items.entries()) {
      if (index % ITEMS_PER_PAUSE === 0) await job.advance();
      const { path } = item;
      if (!state && item.type === 'omission')
        found.unrecorded.push({ path, reason: item.reason, missing: item.missing });
      if (!isSourceItem(item)) continue;
      if (!state && item.type === 'file') found.unchanged.push(item.contentName ?? path);
      try {
        if (stampNow(item.type, locationOf(set.roots, path)[1]) === (stamps[index] ?? item.stamp))
          continue;
        if (item.type === 'folder') changedFolders.set(path, []);
        else if (!told.has(path)) found.late.push(lacking(item.contentName ?? path, CHANGED_LATE));
      } catch (error) {
        if (!told.has(path)) found.late.push(lacking(item.contentName ?? path, uncheckable(error)));
      }
    }
  }
  if (changedFolders.size === 0) return found;

  for (const [items] of listsOf(set, states)) {
    for (const { path } of items) changedFolders.get(parentOf(path))?.push(nameOf(path));
    await job.advance();
  }
  const isForeign = otherThan(ownFolders);
  for (const [path, names] of changedFolders) {
    const [root, location] = locationOf(set.roots, path);
    for (const one of changesAt({ path, location, root, names }, isForeign)) found.late.push(one);
  }
  return found;
}
