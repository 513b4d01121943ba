import { posix } from 'node:path';
import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/entry.js';
import { byPath } from '../path-text.js';
import type { PathText } from '../reports.js';

/** A path as a user types it: `./study/` names `study`. */
export function typedPath(path: string): PathText {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

/** The named files and folders with all that lies below them, in path order. With no names, all. */
export function selectEntries(archive: Archive, paths: string[] = []): Entry[] {
  const typed = paths.map(typedPath);
  if (typed.length === 0 || typed.includes('.')) return [...archive.catalog.entries()];
  const selected = new Map<PathText, Entry>();
  for (const path of typed) {
    const entries = [...archive.catalog.entries(path)];
    if (entries.length === 0) throw archive.notFound(path);
    for (const entry of entries) selected.set(entry.path, entry);
  }
  return [...selected.values()].sort(byPath);
}
