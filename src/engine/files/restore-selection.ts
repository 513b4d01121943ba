import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/catalog/entry.js';
import { byPath, comparePaths, isWithinAny, parentOf, type PathText } from '../base/path-text.js';
import type { Omission } from '../reports.js';
import { requireRoomFor } from '../runtime/entry-limit.js';
import { findIfListed, followLinks } from './follow-links.js';
import {
  notHeld,
  omittedWithin,
  selectEntries,
  selectsAll,
  typedPaths,
  withGlobAdvice,
  type Choice,
} from './select-entries.js';

export interface RestoreSelection {
  /** What was asked for, and what its links lead to, in path order. */
  entries: Entry[];
  /** Folders that are needed only to hold or reach those. */
  parents: Entry[];
  omitted: Omission[];
}

/** The paths that a choice comes to. */
function startsOf(archive: Archive, choice: Choice): PathText[] {
  if (!choice.include?.length) return typedPaths(archive, choice.paths ?? []);
  const matched = new Set(selectEntries(archive, choice).map(({ path }) => path));
  return [...matched].filter((path) => !matched.has(parentOf(path)));
}

/** What is chosen, with all that it needs to work once restored. With no choice, all. */
export function selectForRestore(archive: Archive, choice: Choice = {}): RestoreSelection {
  const typed = startsOf(archive, choice);
  const { omitted } = archive.catalog;
  if (selectsAll(typed)) return { entries: selectEntries(archive), parents: [], omitted };

  const selected = new Map<PathText, Entry>();
  const folders = new Map<PathText, Entry>();
  const roots = new Set<PathText>();
  const find = (path: PathText): Entry | undefined =>
    folders.get(path) ?? selected.get(path) ?? findIfListed(archive, path);
  let links: PathText[] = [];

  /** Takes what `start` leads to, and says whether the archive holds anything of it. */
  const take = (start: PathText): boolean => {
    const { path, through } = followLinks(start, find);
    for (const entry of through)
      (entry.type === 'link' ? selected : folders).set(entry.path, entry);
    if (path === undefined || isWithinAny(path, roots)) return !!find(path ?? start);
    roots.add(path);
    let found = find(start)?.type === 'link';
    for (const entry of archive.catalog.entries(path || undefined)) {
      found = true;
      if (entry.type === 'link' && !selected.has(entry.path)) links.push(entry.path);
      selected.set(entry.path, entry);
    }
    requireRoomFor(selected.size);
    return found;
  };

  // In the catalog's order, each of its pages is read once.
  for (const path of typed.sort(comparePaths)) {
    if (!take(path) && !selected.has(path)) throw withGlobAdvice(notHeld(archive, path), path);
  }
  while (links.length > 0) {
    const round = links;
    links = [];
    round.forEach(take);
  }
  const chosen = new Set(omittedWithin(archive, choice));
  return {
    entries: [...selected.values()].sort(byPath),
    parents: [...folders.values()].filter(({ path }) => !selected.has(path)).sort(byPath),
    omitted: omitted.filter(
      (one) => chosen.has(one) || selected.has(one.path) || isWithinAny(one.path, roots),
    ),
  };
}
