import type { Archive } from '../../archive/archive.js';
import type { Entry } from '../../archive/catalog/entry.js';
import { nameOf, parentOf, type PathText } from '../../base/path-text.js';
import { FolderNames } from '../../files/folder-names.js';
import type { Renamed } from '../../reports.js';
import { FittedPaths, namesByFolder } from '../../store/names/fitted-paths.js';
import { NAME_RULES, type NameSystem } from '../../store/names/name-rules.js';

/**
 * New names depend on all that the commit holds, so that a path gets the same one whatever is
 * selected. `all` is that, where the caller has read it already.
 */
export function fittedPathsOf(
  archive: Archive,
  system: NameSystem,
  all?: Entry[],
): FittedPaths | undefined {
  if (system === 'linux') return undefined;
  if (archive.set) return new FittedPaths(new FolderNames(archive.catalog), NAME_RULES[system]);
  // A catalog of its own, as a lost page outside the selection is no fault of this restore.
  const entries = all ?? archive.at(archive.catalog.commit.number).catalog.entries();
  return new FittedPaths(namesByFolder(entries), NAME_RULES[system]);
}

/** Those of the restored paths, and of the folders above them, whose own names have changed. */
export function renamedAmong(restored: { path: PathText }[], paths?: FittedPaths): Renamed[] {
  if (!paths) return [];
  const renamed = new Map<PathText, Renamed>();
  for (const entry of restored) {
    if (paths.pathOf(entry.path) === entry.path) continue;
    for (let { path } = entry; path !== ''; path = parentOf(path)) {
      if (paths.nameIn(parentOf(path), nameOf(path)) !== nameOf(path))
        renamed.set(path, { path, onDisk: paths.pathOf(path) });
    }
  }
  return [...renamed.values()];
}
