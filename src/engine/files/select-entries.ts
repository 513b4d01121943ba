import { posix } from 'node:path';
import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/catalog/entry.js';
import { ColdframeError } from '../base/errors.js';
import { byPath, comparePaths, isWithin, unescapedPath, type PathText } from '../base/path-text.js';
import { requireRoomFor } from '../runtime/entry-limit.js';
import { findIfListed } from './follow-links.js';

/** A path as a user types it: `./study/` names `study`. */
export function typedPath(path: string): PathText {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

/** Typed paths, which may also be spelled as `list` prints them where nothing has that very name. */
export function typedPaths(archive: Archive, paths: string[]): PathText[] {
  const isKnown = (path: PathText): boolean =>
    !!findIfListed(archive, path) || archive.catalog.omitted.some((one) => one.path === path);
  return paths.map(typedPath).map((path) => {
    const unescaped = unescapedPath(path);
    return unescaped !== path && !isKnown(path) && isKnown(unescaped) ? unescaped : path;
  });
}

export function selectsAll(typed: PathText[]): boolean {
  return typed.length === 0 || typed.includes('.');
}

/** The error for a path that the archive lacks, with the reason if it records one. */
export function notHeld(archive: Archive, path: PathText): ColdframeError {
  const omission = archive.catalog.omitted.find((one) => isWithin(path, one.path));
  if (!omission || archive.damage.length > 0) return archive.notFound(path);
  const message = `${path} is not in ${archive.path}. ${omission.path}: ${omission.reason}.`;
  return new ColdframeError('failed', message);
}

/** The named files and folders with all that lies below them, in path order. With no names, all. */
export function eachSelected(archive: Archive, paths: string[] = []): Iterable<Entry> {
  const typed = typedPaths(archive, paths);
  if (selectsAll(typed)) {
    requireRoomFor(archive.catalog.totals.files);
    return archive.catalog.entries();
  }
  const selected = new Map<PathText, Entry>();
  // In the catalog's order, each of its pages is read once.
  for (const path of typed.sort(comparePaths)) {
    const entries = [...archive.catalog.entries(path)];
    if (entries.length === 0) throw notHeld(archive, path);
    for (const entry of entries) selected.set(entry.path, entry);
    requireRoomFor(selected.size);
  }
  return [...selected.values()].sort(byPath);
}

export function selectEntries(archive: Archive, paths?: string[]): Entry[] {
  return [...eachSelected(archive, paths)];
}
