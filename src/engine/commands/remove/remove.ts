import { accessSync, constants } from 'node:fs';
import { posix } from 'node:path';
import { openArchive, type Archive } from '../../archive/archive.js';
import type { SourceRecord } from '../../archive/catalog/catalog.js';
import { isFile, type Entry } from '../../archive/catalog/entry.js';
import { hashesOf } from '../../archive/catalog/wrapping.js';
import { renewed } from '../../archive/keys/encryption.js';
import { KEY_OPTIONS } from '../../archive/keys/key-options.js';
import { parityKept } from '../../archive/parity/protection.js';
import { newDestination } from '../../archive/writing/destination.js';
import { leftoverAfter } from '../../archive/writing/leftover.js';
import { ColdframeError, attempt, damage, isDamage } from '../../base/errors.js';
import { switchOption, type OptionsOf } from '../../base/option.js';
import { comparePaths, onDisk, parentOf, type PathText } from '../../base/path-text.js';
import { selectsAll, typedPath, typedPaths, withGlobAdvice } from '../../files/select-entries.js';
import { INCLUDE_OPTIONS, JOB_OPTIONS, type WriteOptions } from '../../options.js';
import { auditOnPool } from '../../pipeline/check/audit-frames.js';
import { claimOf } from '../../pipeline/commit/unfinished-job.js';
import { requireResolved, writingTo, type Writing } from '../../pipeline/commit/write-commit.js';
import { runJob, type Job } from '../../pipeline/job.js';
import { recoverFiles } from '../../pipeline/restore/recover.js';
import { totalBytes } from '../../pipeline/restore/recovery.js';
import { excluder } from '../../pipeline/scan/scan.js';
import type { ArchiveInfo, RemoveReport } from '../../reports.js';
import { PRIVATE, inheritAccess } from '../../store/access.js';
import { realPath } from '../../store/disk.js';
import { WriterLocks } from '../../store/lock.js';
import { diskStorage } from '../../store/storage.js';
import { pathsMatching } from './matched-paths.js';
import { framesOfEntry, planRemoval, type RemovalPlan } from './removal-plan.js';
import { Transplant } from './transplant.js';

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

/** Checks every byte of the new archive and every version of every file, before the old one is given up. */
export async function verifyAllVersions(
  archive: Archive,
  changes: Entry[][],
  job: Job,
): Promise<void> {
  const files = changes.flat().filter(isFile);
  job.begin('verifying', archive.last.length + totalBytes(files), files.length);
  const [fault] = await auditOnPool(archive, job);
  if (fault) throw damage(fault.what);
  for (const [index, entries] of changes.entries()) {
    await requireResolved(archive.at(index + 1), entries, job);
  }
  await recoverFiles(archive, files, job, {
    done({ entry, damage: fault }) {
      if (fault) throw damage(`${entry.path} did not come back: ${fault.message}`);
    },
  });
}

/** A glob that left an erased name out may spell that name. */
function withoutErased(sources: SourceRecord[], erasure: Erasure): SourceRecord[] {
  const tells = (glob: string): boolean =>
    erasure.stems.some((stem) => glob.includes(stem)) || erasure.omitted.some(excluder([glob]));
  return sources
    .filter(({ name }) => !erasure.covers(name))
    .map((source) => ({ ...source, exclude: source.exclude.filter((glob) => !tells(glob)) }));
}

/** Writes the commits again without the removed paths, so that earlier versions keep their numbers. */
async function replay(
  old: Archive,
  plan: RemovalPlan,
  erasure: Erasure,
  writing: Writing,
): Promise<ArchiveInfo> {
  const { job } = writing;
  const transplant = new Transplant(plan, job);
  const changes: Entry[][] = [];
  let written: Archive | undefined;
  job.pool.expect(old.catalog.totals.originalBytes);
  try {
    for (const [index, kept] of plan.kept.entries()) {
      const from = old.at(index + 1);
      const pending = writing.begin(written);
      const entries = await transplant.move(from, kept, pending.writer);
      changes.push(entries);
      const { time, requires } = from.catalog.commit.root;
      const omitted = from.catalog.omitted.filter(({ path }) => !erasure.covers(path));
      const sources = withoutErased(from.catalog.sources, erasure);
      const commit = { entries, omitted, sources, requires, time };
      // The last commit's repair data covers them all.
      written = await (changes.length < plan.kept.length
        ? pending.append({ ...commit, parityPercent: 0 })
        : pending.complete({ ...commit, parityPercent: parityKept(old) }));
    }
  } finally {
    await transplant.close();
  }
  const archive = written as Archive;
  await verifyAllVersions(archive, changes, job);
  return archive.info();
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
  letGo: () => void,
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
    recoded: pathsOf(
      kept.filter((entry) => framesOfEntry(entry).some((frame) => plan.tainted.has(frame))),
    ),
    copiesKept: pathsOf(
      kept.filter(({ content }) => hashesOf(content).some((hash) => plan.removedHashes.has(hash))),
    ),
  };
  if (options.dryRun)
    return { ...old.info(), ...outcome, dryRun: true, warnings: [], elapsedMs: job.elapsedMs };

  const claim = claimOf('remove', [], { keyring: job.keyring });
  // The new archive would lack what an interrupted `add` has saved.
  claim.keeps(leftoverAfter(old.stored, old.last.length), old.path, []);
  // Through a link, the swap would replace the link and leave the data.
  const destination = newDestination(options.storage ?? diskStorage, realPath(old.path), {
    ...claim,
    access: PRIVATE,
    encryption: renewed(old.encryption),
    letGo,
  });
  const stats = old.store.stats();
  const { warnings } = destination;
  if (stats.nlink > 1)
    warnings.push(
      'The archive had other names (hard links), and they still hold the removed files.',
    );
  const write = async (writing: Writing): Promise<ArchiveInfo> => {
    try {
      const info = await replay(old, plan, erasure, writing);
      if (writing.latest) warnings.push(...inheritAccess(writing.latest.store, stats));
      return info;
    } catch (error) {
      throw isDamage(error)
        ? damage(`${old.path} is damaged, so nothing was removed: ${error.message}.`, error)
        : error;
    }
  };
  const info = await writingTo(destination, job, write, false);
  return {
    ...info,
    archive: old.path,
    ...outcome,
    dryRun: false,
    warnings,
    elapsedMs: job.elapsedMs,
  };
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
    const locks = new WriterLocks();
    let old: Archive | undefined;
    const letGo = (): void => {
      old?.close();
      old = undefined;
      locks.release();
    };
    try {
      if (!options.dryRun) {
        attempt(`write ${archive}`, () => {
          // The swap itself would not heed a read-only file.
          accessSync(onDisk(archive), constants.W_OK);
          locks.take(archive);
        });
      }
      old = openArchive(archive, { keyring: job.keyring });
      return await removeFrom(old, paths, job, options, letGo);
    } finally {
      letGo();
    }
  });
}
