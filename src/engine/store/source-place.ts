import { lstatSync } from 'node:fs';
import nodePath, { type PlatformPath } from 'node:path';
import { onDisk, type PathText } from '../base/path-text.js';
import { realPath } from './disk.js';

/** The top of a drive or a share is named by its letter, or as the share is. `/` has no name. */
export function nameOfRoot(location: string, paths: PlatformPath = nodePath): PathText | undefined {
  if (paths.dirname(location) !== location) return undefined;
  return location.split(paths.sep).findLast(Boolean)?.replace(/:$/, '') ?? '';
}

/** A source's name in an archive, and its place on disk with no link above it. */
export function sourcePlace(source: string): [name: PathText, location: string] {
  const { basename, dirname, join, resolve } = nodePath;
  // Windows settles `..` and a bare `D:` by the text alone. Elsewhere only the disk can.
  const typed = process.platform === 'win32' ? resolve(source) : source;
  const isRoot = typed === resolve(typed) && nameOfRoot(typed) !== undefined;
  const location = isRoot ? typed : join(realPath(dirname(typed)), basename(typed));
  const rootName = nameOfRoot(location);
  if (rootName !== undefined) return [rootName, location];
  // Where case does not matter, the name may have been typed in another.
  const stats =
    process.platform === 'linux'
      ? undefined
      : lstatSync(onDisk(location), { throwIfNoEntry: false });
  const spelled = stats && !stats.isSymbolicLink() ? realPath(location) : location;
  return [basename(spelled), spelled];
}
