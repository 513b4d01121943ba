import { posix } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import type { SourceRecord } from '../../archive/catalog/catalog.js';
import { comparePaths, isWithin, parentOf, type PathText } from '../../base/path-text.js';
import { holdsAnyOf, typedPaths, withGlobAdvice } from '../../files/select-entries.js';
import { excluder } from '../../pipeline/scan/scan.js';
import { pathsMatching } from './matched-paths.js';

/** Fewer letters name nobody, and turn up in many globs by chance. */
const SHORTEST_NAME = 3;

/** What is to be erased. */
export interface Erasure {
  /** Those that are named, or that the globs match. */
  paths: PathText[];
  /** Whether a path is one of those named, or lies below one. */
  covers(path: PathText): boolean;
  /** The names among them that some commit records as left out. */
  omitted: PathText[];
  /** The last names of the paths that were given, without their endings. */
  stems: string[];
}

/** A glob that left an erased name out may spell that name. */
export function withoutErased(sources: SourceRecord[], erasure: Erasure): SourceRecord[] {
  const tells = (glob: string): boolean =>
    erasure.stems.some((stem) => glob.includes(stem)) || erasure.omitted.some(excluder([glob]));
  return sources
    .filter(({ name }) => !erasure.covers(name))
    .map((source) => ({ ...source, exclude: source.exclude.filter((glob) => !tells(glob)) }));
}

function erasureOf(old: Archive, paths: PathText[]): Erasure {
  const named = new Set(paths);
  const covers = (path: PathText): boolean =>
    path !== '' && (named.has(path) || covers(parentOf(path)));
  const omitted = new Set<PathText>();
  for (const { number } of old.readableCommits()) {
    for (const { path } of old.at(number).catalog.omitted) if (covers(path)) omitted.add(path);
  }
  for (const path of paths.toSorted(comparePaths)) {
    // A rebuilt index may name what lies in a folder, and not the folder.
    const isKnown =
      omitted.has(path) || holdsAnyOf(old, path) || [...omitted].some((one) => isWithin(one, path));
    if (!isKnown) throw withGlobAdvice(old.notFound(path), path);
  }
  return {
    paths,
    covers,
    omitted: [...omitted],
    stems: paths
      .map((path) => posix.parse(path).name)
      .filter(({ length }) => length >= SHORTEST_NAME),
  };
}

export function erasureFor(old: Archive, typed: PathText[], globs: string[] = []): Erasure {
  const paths = typedPaths(old, typed);
  // Each path must be known, with globs as without.
  const named = erasureOf(
    old,
    paths.filter((path) => path !== '.'),
  );
  return globs.length > 0 ? erasureOf(old, pathsMatching(old, paths, globs)) : named;
}
