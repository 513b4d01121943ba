import { posix, sep } from 'node:path';
import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/catalog/entry.js';
import { ColdframeError } from '../base/errors.js';
import { hasWildcard } from '../base/globs.js';
import {
  comparePaths,
  isWithin,
  isWithinAny,
  unescapedPath,
  type PathText,
} from '../base/path-text.js';
import type { Omission } from '../reports.js';
import { requireRoomFor } from '../runtime/entry-limit.js';
import { findIfListed } from './follow-links.js';
import { Inclusion } from './inclusion.js';

/** What a command is to work on. With both, that is what the globs match within the paths. */
export interface Choice {
  paths?: string[];
  include?: string[];
}

/** A path as a user types it: `./study/` names `study`. */
export function typedPath(path: string): PathText {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

/** Typed paths, which may also be spelled as `list` prints them, or with Windows' backslashes, where nothing has that very name. */
export function typedPaths(archive: Archive, paths: string[]): PathText[] {
  const isKnown = (path: PathText): boolean =>
    !!findIfListed(archive, path) || archive.catalog.omitted.some((one) => one.path === path);
  return paths.map(typedPath).map((path) => {
    const spellings = [unescapedPath(path), typedPath(path.replaceAll(sep, '/'))];
    const others = spellings.filter((other) => other !== path);
    return (others.length > 0 && !isKnown(path) ? others.find(isKnown) : undefined) ?? path;
  });
}

/** An empty path is most likely an unset shell variable, and must not hand over or erase everything. */
export function refuseEmptyPath(paths: string[] = []): void {
  if (paths.includes(''))
    throw new ColdframeError('usage', 'A path is empty. Name the files or folders.');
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

/** A path with a wildcard was probably meant as one. */
export function withGlobAdvice(error: ColdframeError, path: PathText): ColdframeError {
  if (!hasWildcard(path)) return error;
  return new ColdframeError(error.kind, [...error.parts, ' ', { advice: 'select-by-glob' }]);
}

export function holdsAnyOf({ catalog }: Archive, path: PathText): boolean {
  return !catalog.entries(path).next().done;
}

function* entriesAt(archive: Archive, typed: PathText[]): Generator<Entry> {
  const { catalog } = archive;
  if (selectsAll(typed)) return yield* catalog.entries();
  // In the catalog's order, few of its pages are read twice.
  for (const path of typed.sort(comparePaths))
    if (!holdsAnyOf(archive, path)) throw withGlobAdvice(notHeld(archive, path), path);
  const roots = new Set(typed);
  for (const page of catalog.pagesWithin(roots))
    yield* catalog.entriesOn(page).filter(({ path }) => isWithinAny(path, roots));
}

/** The chosen files and folders with all that lies below them, in path order, a page at a time. With no choice, all. */
export function* streamSelected(
  archive: Archive,
  { paths = [], include }: Choice = {},
): Generator<Entry> {
  const typed = typedPaths(archive, paths);
  const inclusion = new Inclusion(include);
  for (const entry of entriesAt(archive, typed))
    if (inclusion.isAll || inclusion.has(entry)) yield entry;
  inclusion.requireEachUsed(archive, typed);
}

/** The same, for a job that keeps them all in memory. */
export function* eachSelected(archive: Archive, choice: Choice = {}): Generator<Entry> {
  if (!choice.paths?.length && !choice.include?.length)
    requireRoomFor(archive.catalog.totals.files);
  let files = 0;
  for (const entry of streamSelected(archive, choice)) {
    if (entry.content) requireRoomFor(++files);
    yield entry;
  }
}

/** What was never packed, of all that the choice would take. */
export function omittedWithin(archive: Archive, { paths = [], include }: Choice): Omission[] {
  const typed = typedPaths(archive, paths);
  const roots = new Set(selectsAll(typed) ? [''] : typed);
  const inclusion = new Inclusion(include);
  return archive.catalog.omitted.filter(
    (one) => isWithinAny(one.path, roots) && inclusion.has(findIfListed(archive, one.path) ?? one),
  );
}

export function selectEntries(archive: Archive, choice?: Choice): Entry[] {
  return [...eachSelected(archive, choice)];
}
