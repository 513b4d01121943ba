import { posix } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import type { Catalog, SourceRecord } from '../../archive/catalog/catalog.js';
import { isFile } from '../../archive/catalog/entry.js';
import { hashesOf } from '../../archive/catalog/wrapping.js';
import { renewed } from '../../archive/keys/encryption.js';
import { KEY_OPTIONS } from '../../archive/keys/key-options.js';
import { ColdframeError } from '../../base/errors.js';
import { switchOption, type OptionsOf } from '../../base/option.js';
import { comparePaths, parentOf, type PathText } from '../../base/path-text.js';
import {
  refuseEmptyPath,
  selectsAll,
  typedPath,
  typedPaths,
  withGlobAdvice,
} from '../../files/select-entries.js';
import { INCLUDE_OPTIONS, JOB_OPTIONS, type WriteOptions } from '../../options.js';
import { runJob, type Job } from '../../pipeline/job.js';
import { excluder } from '../../pipeline/scan/scan.js';
import type { RemoveReport } from '../../reports.js';
import { pathsMatching } from './matched-paths.js';
import { framesOfEntry, planRemoval } from './removal-plan.js';
import { blamingDamageOn, replay, withReplaceable, type Replace } from './rewrite.js';

export const REMOVE_OPTIONS = {
  ...JOB_OPTIONS,
  ...INCLUDE_OPTIONS,
  ...KEY_OPTIONS,
  /** Say what would happen, and change nothing. */
  dryRun: switchOption({ flag: '--dry-run', help: 'say what would happen, and change nothing' }),
};
export type RemoveOptions = WriteOptions & OptionsOf<typeof REMOVE_OPTIONS>;

/** Fewer letters name nobody, and turn up in many globs by chance. */
const SHORTEST_NAME = 3;

/** What is to be erased. */
interface Erasure {
  /** Whether a path is one of those named, or lies below one. */
  covers(path: PathText): boolean;
  /** The names among them that some commit records as left out. */
  omitted: PathText[];
  /** The last names of the paths that were given, without their endings. */
  stems: string[];
}

/** A glob that left an erased name out may spell that name. */
function withoutErased(sources: SourceRecord[], erasure: Erasure): SourceRecord[] {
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
    if (!omitted.has(path) && !old.catalog.find(path))
      throw withGlobAdvice(old.notFound(path), path);
  }
  return {
    covers,
    omitted: [...omitted],
    stems: paths
      .map((path) => posix.parse(path).name)
      .filter(({ length }) => length >= SHORTEST_NAME),
  };
}

function erasureFor(old: Archive, paths: PathText[], globs: string[] = []): Erasure {
  // Each path must be known, with globs as without.
  const named = erasureOf(
    old,
    paths.filter((path) => path !== '.'),
  );
  return globs.length > 0 ? erasureOf(old, pathsMatching(old, paths, globs)) : named;
}

async function removeFrom(
  old: Archive,
  paths: PathText[],
  job: Job,
  options: RemoveOptions,
  replace: Replace,
): Promise<RemoveReport> {
  old.requireSound();
  const erasure = erasureFor(old, typedPaths(old, paths), options.include);
  const plan = await planRemoval(old, erasure.covers, job);
  old.requireSound();
  const removed = [...new Set([...plan.removed, ...erasure.omitted])].sort(comparePaths);
  const kept = plan.kept.flat().filter(isFile);
  const pathsOf = (entries: typeof kept): PathText[] =>
    [...new Set(entries.map(({ path }) => path))].sort(comparePaths);
  const outcome = {
    removed,
    rewritten: [],
    recoded: pathsOf(
      kept.filter((entry) => framesOfEntry(entry).some((frame) => plan.tainted.has(frame))),
    ),
    copiesKept: pathsOf(
      kept.filter(({ content }) => hashesOf(content).some((hash) => plan.removedHashes.has(hash))),
    ),
  };
  if (options.dryRun)
    return { ...old.info(), ...outcome, dryRun: true, warnings: [], elapsedMs: job.elapsedMs };

  const notesOf = ({ omitted, sources }: Catalog): Pick<Catalog, 'omitted' | 'sources'> => ({
    omitted: omitted.filter(({ path }) => !erasure.covers(path)),
    sources: withoutErased(sources, erasure),
  });
  const written = await replace({
    command: 'remove',
    encryption: renewed(old.encryption),
    storage: options.storage,
    otherNames: 'still hold the removed files',
    write: (writing) =>
      blamingDamageOn(old, 'nothing was removed', replay(old, plan, writing, notesOf)),
  });
  return { ...written, ...outcome, dryRun: false, elapsedMs: job.elapsedMs };
}

/** Erases files and all their versions: a new archive is written, verified, and only then swapped in. */
export function remove(
  archive: string,
  paths: PathText[],
  options: RemoveOptions = {},
): Promise<RemoveReport> {
  return runJob(REMOVE_OPTIONS, options, async (job) => {
    if (selectsAll(paths.map(typedPath)) && !options.include?.length) {
      throw new ColdframeError('usage', 'Name the files or folders to remove.');
    }
    refuseEmptyPath(paths);
    return withReplaceable(archive, job, options.dryRun ?? false, (old, replace) =>
      removeFrom(old, paths, job, options, replace),
    );
  });
}
