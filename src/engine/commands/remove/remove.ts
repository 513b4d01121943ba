import type { Archive } from '../../archive/archive.js';
import type { Catalog } from '../../archive/catalog/catalog.js';
import { isFile } from '../../archive/catalog/entry.js';
import { hashesOf } from '../../archive/catalog/wrapping.js';
import { renewed } from '../../archive/keys/encryption.js';
import { requireShown } from '../../archive/open-archive.js';
import { setFolderOf } from '../../archive/set/places.js';
import { ColdframeError } from '../../base/errors.js';
import { comparePaths, type PathText } from '../../base/path-text.js';
import { refuseEmptyPath, selectsAll, typedPath } from '../../files/select-entries.js';
import { REMOVE_OPTIONS, type RemoveOptions } from '../../options.js';
import { runJob, type Job } from '../../pipeline/job.js';
import type { RemoveReport } from '../../reports.js';
import { removeFromSet } from '../sets/remove-from-set.js';
import { erasureFor, withoutErased } from './erasure.js';
import { framesOfEntry, planRemoval } from './removal-plan.js';
import { blamingDamageOn, replay, withReplaceable, type Replace } from './rewrite.js';

async function removeFrom(
  old: Archive,
  paths: PathText[],
  job: Job,
  options: RemoveOptions,
  replace: Replace,
): Promise<RemoveReport> {
  requireShown(old, options);
  old.requireSound();
  const erasure = erasureFor(old, paths, options.include);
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
    const folder = setFolderOf(archive);
    if (folder !== undefined) return removeFromSet(folder, paths, options, job);
    return withReplaceable(archive, job, options.dryRun ?? false, (old, replace) =>
      removeFrom(old, paths, job, options, replace),
    );
  });
}
