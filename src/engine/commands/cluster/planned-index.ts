// The set that a `verify` or an `extract` reads, which must stay as it was planned.
import type { Archive } from '../../archive/archive.js';
import { archiveIn, storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { setFolderOf } from '../../archive/set/places.js';
import { indexDigestIn } from '../../archive/set/work-folder.js';
import { KEY_OPTIONS } from '../../archive/keys/key-options.js';
import { ColdframeError, orDamage } from '../../base/errors.js';
import type { OptionTable } from '../../base/option.js';
import type { Job } from '../../pipeline/job.js';
import { explainUnreadable } from '../verify/assess.js';
import type { OpenJob } from './open-job.js';

/** Each task has its own. */
const NOT_KEPT = ['threads', 'device', ...Object.keys(KEY_OPTIONS)];

export interface IndexPlan {
  commit?: number;
  /** Only what needs no key is read. */
  isKeyless?: boolean;
  /** Of the index's last commit. */
  digest: string;
}

/** The options that were given, as a job keeps them. */
export function keptOptions<Options extends object>(table: OptionTable, options: Options): Options {
  const kept = Object.entries(options).filter(
    ([name]) => name in table && !NOT_KEPT.includes(name),
  );
  return JSON.parse(JSON.stringify(Object.fromEntries(kept))) as Options;
}

export function withIndex<Result>(
  set: string,
  { commit, isKeyless }: Omit<IndexPlan, 'digest'>,
  job: Job,
  use: (index: Archive, digest: string) => Promise<Result> | Result,
): Promise<Result> {
  return withArchiveFile(set, async (file) => {
    if (setFolderOf(set) === undefined)
      throw new ColdframeError('usage', `${set} is one archive, and only a set is done in shares.`);
    file.store.evictFromCache();
    const { keyring } = job;
    const index = orDamage(() =>
      isKeyless ? storedArchiveIn(file, set, commit) : archiveIn(file, set, { commit, keyring }),
    );
    if (index instanceof ColdframeError) throw await explainUnreadable(index, set, file, job);
    try {
      return await use(index, index.at(index.last.commit.number).digest);
    } finally {
      index.closeParts();
    }
  });
}

export function hasOtherIndex({ folder, order }: OpenJob<IndexPlan>): boolean {
  return indexDigestIn(folder.record.set) !== order.plan.digest;
}

export function withPlannedIndex<Result>(
  { folder: { record }, order: { plan } }: OpenJob<IndexPlan>,
  job: Job,
  use: (index: Archive) => Promise<Result>,
): Promise<Result> {
  return withIndex(record.set, plan, job, (index, digest) => {
    if (digest === plan.digest) return use(index);
    const message = `${record.set} has changed since the job was planned. Discard the job, and plan it again.`;
    throw new ColdframeError('failed', message);
  });
}
