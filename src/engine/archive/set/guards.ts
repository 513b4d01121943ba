// The index and the parts of a set fit each other, so none of them is changed by itself.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { ColdframeError } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { namesInFolder, realPath } from '../../store/disk.js';
import type { Archive } from '../archive.js';
import { isPartName } from './places.js';
import { INDEX_NAME } from './records.js';

const NAME_THE_SET = "Name the set's folder instead.";

/** Whether an index, or another part, lies beside a file. */
function hasSetAround(path: string): boolean {
  const isOfSet = (name: string): boolean => name === INDEX_NAME || isPartName(name);
  return namesInFolder(dirname(path)).some((name) => name !== basename(path) && isOfSet(name));
}

export function refuseIndex({ path, last }: Archive): void {
  if (last.commit.root.set)
    throw new ColdframeError('usage', `${path} is the index of a set. ${NAME_THE_SET}`);
}

/** A copy of a part may be changed, and is then an archive like any other. */
export function requireStandalone(archive: Archive, change: 'append' | 'replace'): void {
  const { path, last, store } = archive;
  refuseIndex(archive);
  if (!last.commit.root.part) return;
  const isShared = change === 'append' && store.stats().nlink > 1n;
  if (isShared || hasSetAround(path) || hasSetAround(realPath(path))) {
    const message = `${path} is a part of a set, and would no longer fit its index. ${NAME_THE_SET}`;
    throw new ColdframeError('usage', message);
  }
}

/** For a new archive. Not even force lets it take the place of an index or a part. */
export function requireNoPlaceInSet(path: string): void {
  const name = basename(path);
  if (name === INDEX_NAME || (isPartName(name) && existsSync(onDisk(path)) && hasSetAround(path))) {
    const what = name === INDEX_NAME ? "the name of a set's index" : 'a part of a set';
    throw new ColdframeError('usage', `${path} is ${what}. Choose another name.`);
  }
}
