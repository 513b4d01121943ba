import type { Archive } from '../../archive/archive.js';
import { isFile } from '../../archive/catalog/entry.js';
import { ColdframeError } from '../../base/errors.js';
import { isWithinAny, parentOf, type PathText } from '../../base/path-text.js';
import { Inclusion, type Candidate } from '../../files/inclusion.js';
import { selectsAll } from '../../files/select-entries.js';

/** The topmost names within `paths` that the globs match: of entries, and of what any commit left out. */
export function pathsMatching(archive: Archive, paths: PathText[], globs: string[]): PathText[] {
  const inclusion = new Inclusion(globs);
  const roots = new Set(selectsAll(paths) ? [''] : paths);
  const matched = new Set<PathText>();
  const take = (candidate: Candidate): boolean => {
    const { path } = candidate;
    const isTaken = isWithinAny(path, roots) && inclusion.has(candidate);
    if (isTaken) matched.add(path);
    return isTaken;
  };
  let filesTaken = 0;
  for (const entry of archive.catalog.entries()) if (take(entry) && isFile(entry)) filesTaken++;
  for (const { number } of archive.readableCommits())
    for (const one of archive.at(number).catalog.omitted)
      take(archive.catalog.find(one.path) ?? one);
  inclusion.requireEachUsed(archive, paths);
  // One wildcard too many, or an empty shell variable, is far more likely than the wish for that.
  if (filesTaken > 0 && filesTaken === archive.catalog.totals.files) {
    const message = `Every file in ${archive.path} matches ${globs.join(' or ')}, so nothing was removed. To erase them all, name their paths or delete the archive.`;
    throw new ColdframeError('usage', message);
  }
  return [...matched].filter((path) => !matched.has(parentOf(path)));
}
