import { accessSync, constants, fchmodSync, fchownSync, fstatSync, type Stats } from 'node:fs';
import { openArchive, withArchive, type Archive } from '../archive/archive.js';
import { newDestination } from '../archive/destination.js';
import { isFile } from '../archive/entry.js';
import { formsOf } from '../archive/gzip-forms.js';
import { WriterLocks } from '../archive/lock.js';
import { diskStorage } from '../archive/storage.js';
import { ColdframeError, attempt, damage, isDamage } from '../errors.js';
import { realPath } from '../layout/disk-probe.js';
import type { RemoveOptions } from '../options.js';
import { comparePaths, isWithin, onDisk } from '../path-text.js';
import type { ArchiveInfo, PathText, RemoveReport } from '../reports.js';
import { runJob, type Job } from './job.js';
import { recoverFiles, totalBytes } from './recover.js';
import { changesOf, framesOfEntry, planRemoval, type RemovalPlan } from './removal-plan.js';
import { selectEntries, typedPath } from './select-entries.js';
import { Transplant } from './transplant.js';
import { writingTo, type PendingCommit } from './write-commit.js';

const SAME_OWNER = -1;

/** Decodes every version of every file in the new archive, before the old one is given up. */
function verifyAllVersions(path: string, job: Job): Promise<void> {
  return withArchive(path, {}, async (archive) => {
    const files = archive
      .info()
      .commits.flatMap(({ number }) => changesOf(archive, number).filter(isFile));
    job.begin('verifying', totalBytes(files), files.length);
    await recoverFiles(archive, files, job, (entry) => ({
      end(recovery) {
        if (recovery.damage)
          throw damage(`${entry.path} did not come back: ${recovery.damage.message}`);
      },
    }));
  });
}

/** Writes the commits again without the removed paths, so that earlier versions keep their numbers. */
async function replay(
  old: Archive,
  plan: RemovalPlan,
  paths: PathText[],
  workingPath: string,
  begin: (before?: Archive) => PendingCommit,
  job: Job,
): Promise<ArchiveInfo> {
  const transplant = new Transplant(plan, job);
  let info = old.info();
  for (const [index, kept] of plan.kept.entries()) {
    const from = old.at(index + 1);
    const before = index > 0 ? openArchive(workingPath) : undefined;
    try {
      const pending = begin(before);
      info = await pending.complete({
        entries: await transplant.move(from, kept, pending.writer, before),
        omitted: from.catalog.omitted.filter(
          ({ path }) => !paths.some((gone) => isWithin(path, gone)),
        ),
        // The last commit's repair data then covers them all.
        parityPercent: index + 1 === plan.kept.length ? old.last.commit.root.parity : 0,
        time: from.catalog.commit.root.time,
      });
    } finally {
      before?.close();
    }
  }
  await verifyAllVersions(workingPath, job);
  return info;
}

/** The entries that `paths` name, and the names that are recorded only as left out. */
function pathsToRemove(old: Archive, paths: PathText[]): PathText[] {
  const omitted = new Set(
    old
      .info()
      .commits.flatMap(({ number }) => old.at(number).catalog.omitted.map(({ path }) => path)),
  );
  const named = paths
    .toSorted(comparePaths)
    .flatMap((path) =>
      omitted.has(path) && !old.catalog.find(path)
        ? [path]
        : selectEntries(old, [path]).map((entry) => entry.path),
    );
  return [...new Set(named)].sort(comparePaths);
}

/** Gives the new archive the old one's permissions and group, and returns what it could not. */
function inheritAccess(descriptor: number, { mode, uid, gid }: Stats): string[] {
  const steps = {
    // Only root may give a file away.
    group: () => fchownSync(descriptor, process.geteuid?.() === 0 ? uid : SAME_OWNER, gid),
    permissions: () => fchmodSync(descriptor, mode),
  };
  return Object.entries(steps).flatMap(([what, set]) => {
    try {
      set();
      return [];
    } catch {
      return [`The new archive could not be given the old one's ${what}.`];
    }
  });
}

async function removeFrom(
  old: Archive,
  paths: PathText[],
  job: Job,
  options: RemoveOptions,
): Promise<RemoveReport> {
  const removed = pathsToRemove(old, paths);
  old.requireSound();
  const plan = await planRemoval(old, new Set(removed), job);
  const kept = plan.kept.flat().filter(isFile);
  const pathsOf = (entries: typeof kept): PathText[] =>
    [...new Set(entries.map(({ path }) => path))].sort(comparePaths);
  const outcome = {
    removed,
    recoded: pathsOf(
      kept.filter((entry) => framesOfEntry(entry).some((frame) => plan.tainted.has(frame))),
    ),
    copiesKept: pathsOf(
      kept.filter(({ content }) =>
        formsOf(content).some(({ sha256 }) => plan.removedHashes.has(sha256)),
      ),
    ),
  };
  if (options.dryRun)
    return { ...old.info(), ...outcome, dryRun: true, warnings: [], elapsedMs: job.elapsedMs };

  // Through a link, the swap would replace the link and leave the data.
  const destination = newDestination(options.storage ?? diskStorage, realPath(old.path), {
    force: true,
    locked: true,
  });
  const stats = fstatSync(old.descriptor);
  const { warnings } = destination;
  if (stats.nlink > 1)
    warnings.push(
      'The archive had other names (hard links), and they still hold the removed files.',
    );
  const write = async (begin: (before?: Archive) => PendingCommit): Promise<ArchiveInfo> => {
    warnings.push(...inheritAccess(destination.file.descriptor, stats));
    try {
      return await replay(old, plan, paths, destination.workingPath, begin, job);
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
  return runJob(options, async (job) => {
    const typed = paths.map(typedPath);
    if (typed.length === 0 || typed.includes('.')) {
      throw new ColdframeError('usage', 'Name the files or folders to remove.');
    }
    const locks = new WriterLocks();
    try {
      if (!options.dryRun) {
        attempt(`write ${archive}`, () => {
          // The swap itself would not heed a read-only file.
          accessSync(onDisk(archive), constants.W_OK);
          locks.take(archive);
        });
      }
      return await withArchive(archive, {}, (old) => removeFrom(old, typed, job, options));
    } finally {
      locks.release();
    }
  });
}
