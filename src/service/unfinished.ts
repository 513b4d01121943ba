// Jobs that were cut short, as the window is told of them.
import { existsSync, lstatSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Resumable, SavedWork } from '../contract/plan.js';
import { ColdframeError, info, type KeyOptions } from '../engine/index.js';
import { keyringOf } from '../engine/archive/keys/keyring.js';
import { setFolderOf } from '../engine/archive/set/places.js';
import { WorkFolder } from '../engine/archive/set/work-folder.js';
import { stampOfArchive } from '../engine/archive/writing/replaced.js';
import { notYetNamed } from '../engine/archive/writing/unnamed.js';
import { onDisk } from '../engine/base/path-text.js';
import { mayHoldOnlyCopies } from '../engine/commands/sets/take-over.js';
import { readableLeftover, unfinishedJobs } from '../engine/pipeline/commit/unfinished-job.js';
import { fingerprintOf } from './name-lists.js';
import { placeOf } from './nested-sources.js';

function holdsSharedJob(folder: string): boolean {
  if (setFolderOf(folder) === undefined) return false;
  const work = new WorkFolder(folder);
  return !!work.claim?.isShared && !!work.leftover();
}

/** Why nothing may be written under this name, if a cluster may be working there. */
export function sharedJobProblem(archive: string): string | null {
  const folder = [archive, placeOf(archive)]
    .flatMap((name) => [`${name}.partial`, name])
    .find(holdsSharedJob);
  return folder === undefined
    ? null
    : `${basename(folder)} holds a job that was planned for a cluster, and may be running. On the command line, "coldframe finish" or "coldframe discard" ends it.`;
}

/** To the engine, leave to replace a file is also leave to discard such a job. */
export function requireNoSharedJob(archive: string): void {
  const problem = sharedJobProblem(archive);
  if (problem) throw new ColdframeError('failed', problem);
}

/** Why nothing may be written under this name, if a whole archive is waiting for it. */
export function unnamedArchiveProblem(archive: string, keys: KeyOptions): string | null {
  const partial = `${archive}.partial`;
  const stats = lstatSync(partial, { throwIfNoEntry: false });
  // With a second name, it loses nothing by losing this one.
  return stats?.isFile() &&
    stats.nlink === 1 &&
    readableLeftover(partial, keyringOf(keys))?.finished
    ? notYetNamed('an archive', archive, basename(archive))
    : null;
}

/** The engine refuses too, but by then the archive would have been taken for saved work. */
export function requireNoUnnamedArchive(archive: string, keys: KeyOptions): void {
  const problem = unnamedArchiveProblem(archive, keys);
  if (problem) throw new ColdframeError('failed', problem);
}

/** For a copy of an archive, whose save dialog asks only about the name itself. */
export function requireNoSavedWork(archive: string, keys: KeyOptions): void {
  requireNoSharedJob(archive);
  requireNoUnnamedArchive(archive, keys);
  if (!resumableAt(archive, keys, 'pack')?.savedBytes) return;
  const message = `${basename(archive)}.partial holds the work of an unfinished job. Resume that, or choose another name.`;
  throw new ColdframeError('failed', message);
}

/** The job left at an archive's name, or in its `.partial`. There may be one of each command. */
export function resumableAt(
  path: string,
  keys: KeyOptions,
  wanted?: Resumable['command'],
): Resumable | null {
  const job = unfinishedJobs(path, keys).find(({ command }) => !wanted || command === wanted);
  if (!job) return null;
  const { command, archive, sources, options } = job;
  const replaces = command === 'pack' && options.force === true && existsSync(archive);
  const shown = JSON.stringify([command, archive, sources, options, replaces]);
  return {
    ...job,
    path,
    replaces,
    isShared: holdsSharedJob(command === 'pack' ? `${archive}.partial` : archive),
    goneSources: sources.filter((source) => !existsSync(onDisk(source))),
    fingerprint: fingerprintOf([shown]),
  };
}

/** The record is read again here, so the window never names its sources. It must be what was shown. */
export function confirmedJob(
  command: Resumable['command'],
  { path, fingerprint }: { path: string; fingerprint: string },
  keys: KeyOptions,
): Resumable {
  const job = resumableAt(path, keys, command);
  if (job?.fingerprint === fingerprint) return job;
  throw new ColdframeError('failed', 'The saved job has changed or gone since it was shown.');
}

/** What lies where a job would write, and has no record that says whose it is. */
async function unclaimedBytes(archive: string, adding: boolean, keys: KeyOptions): Promise<number> {
  try {
    const stats = statSync(adding ? archive : `${archive}.partial`);
    // The parts of a set's job are of no use without its plan.
    if (stats.isDirectory()) return 0;
    return Math.max(0, stats.size - (adding ? (await info(archive, keys)).archiveBytes : 0));
  } catch {
    // There is nothing, or the job will say what is wrong.
    return 0;
  }
}

/** What a new job at this archive would discard. */
export async function savedWorkAt(
  archive: string,
  sources: string[],
  adding: boolean,
  keys: KeyOptions,
): Promise<SavedWork | null> {
  const job = resumableAt(archive, keys, adding ? 'add' : 'pack');
  const bytes = job?.savedBytes ?? (await unclaimedBytes(archive, adding, keys));
  const placesOf = (paths: string[]): string => JSON.stringify(paths.map(placeOf).sort());
  const isOfSources = job !== null && placesOf(job.sources) === placesOf(sources);
  if (bytes === 0) return null;
  const holder = adding ? archive : `${archive}.partial`;
  const folder = setFolderOf(holder);
  const work = folder === undefined ? undefined : new WorkFolder(folder);
  const mayBeOnlyCopy = !!work && mayHoldOnlyCopies(work, keyringOf(keys));
  // Jobs that are locked, or have no record, look alike.
  const identity = work?.claim?.id ?? stampOfArchive(holder);
  const shown = JSON.stringify([identity, job?.fingerprint, bytes, mayBeOnlyCopy]);
  return { bytes, job, isOfSources, mayBeOnlyCopy, fingerprint: fingerprintOf([shown]) };
}
