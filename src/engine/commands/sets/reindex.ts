import { KEY_OPTIONS } from '../../archive/keys/key-options.js';
import { withArchive } from '../../archive/open-archive.js';
import {
  looksLikeSet,
  neverFinished,
  possibleParts,
  setFolderOf,
} from '../../archive/set/places.js';
import { WorkFolder } from '../../archive/set/work-folder.js';
import { ColdframeError, causeOf } from '../../base/errors.js';
import { switchOption, type OptionsOf } from '../../base/option.js';
import { JOB_OPTIONS, type WriteOptions } from '../../options.js';
import { runJob } from '../../pipeline/job.js';
import { rebuildIndex } from '../../pipeline/sets/reindex/rebuild-index.js';
import type { ReindexReport } from '../../reports.js';

export const REINDEX_OPTIONS = {
  ...JOB_OPTIONS,
  ...KEY_OPTIONS,
  /** Go on though parts are missing, and record what is known to be lacking. */
  force: switchOption({
    flag: '--force',
    help: 'go on though parts are missing, and record what is lacking',
  }),
};
export type ReindexOptions = WriteOptions & OptionsOf<typeof REINDEX_OPTIONS>;

/** The folder of a set that was once complete, whatever has become of its index and its names. */
export function finishedSetAt(path: string): string {
  const folder = setFolderOf(path);
  const isSet =
    folder !== undefined &&
    (looksLikeSet(folder) || (folder === path && possibleParts(folder).length > 0));
  if (!isSet) {
    const what = folder === undefined ? 'the folder of a set' : 'a Coldframe archive or set';
    throw new ColdframeError('failed', `${path} is not ${what}.`);
  }
  const work = new WorkFolder(folder.replace(/(?<=\.partial)[/\\]+$/, ''));
  const { claim } = work;
  if (claim?.before === null && work.isPending(claim)) throw neverFinished(folder);
  return folder;
}

/** Makes the index of a set again from its parts. */
export function reindex(set: string, options: ReindexOptions = {}): Promise<ReindexReport> {
  return runJob(REINDEX_OPTIONS, options, async (job) => {
    const folder = finishedSetAt(set);
    const work = new WorkFolder(folder, options.storage);
    const unlocked = work.lock();
    try {
      const rebuilt = await rebuildIndex(work, options.force ?? false, job);
      const info = await withArchive(folder, { keyring: job.keyring }, (open) => open.info());
      const warnings = [...unlocked, ...rebuilt.warnings];
      return { ...info, ...rebuilt, warnings, elapsedMs: job.elapsedMs };
    } catch (cause) {
      if (cause instanceof ColdframeError) throw cause;
      throw new ColdframeError('failed', `Cannot write ${folder}: ${causeOf(cause)}.`, { cause });
    } finally {
      work.release();
    }
  });
}
