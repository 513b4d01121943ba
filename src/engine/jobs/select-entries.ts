import { posix } from 'node:path';
import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/entry.js';
import { byPath, comparePaths } from '../path-text.js';
import type { PathText } from '../reports.js';
import { requireRoomFor } from './entry-room.js';

/** A path as a user types it: `./study/` names `study`. */
export function typedPath(path: string): PathText {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

/** The named files and folders with all that lies below them, in path order. With no names, all. */
export function eachSelected(archive: Archive, paths: string[] = []): Iterable<Entry> {
  const typed = paths.map(typedPath);
  if (typed.length === 0 || typed.includes('.')) {
    requireRoomFor(archive.catalog.totals.files);
    return archive.catalog.entries();
  }
  const selected = new Map<PathText, Entry>();
  // In the catalog's order, each of its pages is read once.
  for (const path of typed.sort(comparePaths)) {
    const entries = [...archive.catalog.entries(path)];
    if (entries.length === 0) throw archive.notFound(path);
    for (const entry of entries) selected.set(entry.path, entry);
    requireRoomFor(selected.size);
  }
  return [...selected.values()].sort(byPath);
}

export function selectEntries(archive: Archive, paths?: string[]): Entry[] {
  return [...eachSelected(archive, paths)];
}
