// The last step of a `pack` or `add` of a set: checks that every share is done, and writes the index.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../../archive/archive.js';
import { withArchive } from '../../archive/open-archive.js';
import { INDEX_NAME } from '../../archive/set/records.js';
import { existingDestination } from '../../archive/writing/existing-destination.js';
import { ColdframeError } from '../../base/errors.js';
import type { PathText } from '../../base/path-text.js';
import { counted, listed } from '../../base/wording.js';
import type { Omission } from '../../reports.js';
import { restrictFolder } from '../../store/access.js';
import { merged } from '../commit/intake.js';
import { claimOf } from '../commit/unfinished-job.js';
import { writingTo, type Writing } from '../commit/write-commit.js';
import type { Job } from '../job.js';
import { lookAgain } from './look-again.js';
import type { PartSummary } from './part-summary.js';
import type { PlanItem } from './plan-items.js';
import { runShare } from './run-share.js';
import type { SetJob } from './set-job.js';
import { ShareState } from './share-state.js';
import {
  accessToIndex,
  commitOfParts,
  commitToIndex,
  installIndex,
  unshareIndex,
} from './write-index.js';

export interface FinishedSet {
  /** What this job left out, and what it found unchanged. */
  omitted: Omission[];
  unchanged: PathText[];
  warnings: string[];
}

async function statesOfShares(set: SetJob, job: Job): Promise<ShareState[]> {
  const states: ShareState[] = [];
  for (const [at, { items }] of set.plan.shares.entries())
    states.push(await new ShareState(set, at + 1, items).catchUp(job));
  return states;
}

function requireComplete({ work }: SetJob, states: ShareState[]): void {
  const left = states.filter(({ isComplete }) => !isComplete);
  if (left.length === 0) return;
  const numbers = listed(left.map(({ share }) => share));
  const fault = left.find((state) => state.fault)?.fault;
  throw new ColdframeError(
    'failed',
    `${work.folder} cannot be finished before ${counted(left.length, 'share')} of ${states.length} is run again: ${numbers}.${fault ? ` ${fault}` : ''}`,
  );
}

/** What was noticed last gets a part of its own, so that the parts say all that the index does. */
async function closingParts(
  set: SetJob,
  late: Omission[],
  isNeeded: boolean,
  job: Job,
): Promise<PartSummary[]> {
  const { work, plan } = set;
  const number = plan.shares.length + 1;
  for (const name of new ShareState(set, number, 0).strayAmong(work.partsOf(plan)))
    work.storage.remove(join(work.folder, name));
  if (!isNeeded && late.length === 0) return [];
  const items = late.map((one): PlanItem => ({ type: 'omission', ...one }));
  return (await runShare(set, number, job, {}, items)).state.parts;
}

async function writeIndex(set: SetJob, parts: PartSummary[], job: Job): Promise<string[]> {
  const { work, plan, encryption } = set;
  const { keyring } = job;
  const access = accessToIndex(parts);
  const commit = (writing: Writing, before?: Archive): Promise<Archive> =>
    commitToIndex(commitOfParts(parts, before, job), writing, work, before, before && access);
  if (plan.commit === 1)
    return installIndex(work, { id: plan.id, access, encryption, write: commit }, job);

  const path = join(work.folder, INDEX_NAME);
  const warnings = await unshareIndex(work);
  // Should the index be lost after a crash, nothing else would say that these parts may count.
  const staked = work.claim;
  if (staked) await work.stake({ ...staked, isWritten: true });
  const claim = claimOf('index', [], { keyring, force: true });
  const destination = existingDestination(work.storage, path, claim, 'index');
  const append = (writing: Writing): Promise<Archive> =>
    withArchive(path, { keyring }, (before) => commit(writing, before));
  await writingTo(destination, job, append, false);
  // Earlier parts may hold what has been closed since, and are not to be touched.
  restrictFolder(work.folder, path);
  return [...warnings, ...destination.warnings];
}

/** The work folder must be locked. `path` is the name that the set has, or is about to get. */
export async function finishSet(set: SetJob, path: string, job: Job): Promise<FinishedSet> {
  const { work, plan } = set;
  job.showAs({ stage: 'checking', doneBytes: 0, totalBytes: 0, doneFiles: 0, totalFiles: 0 });
  const states = await statesOfShares(set, job);
  requireComplete(set, states);
  const { late, unchanged, unrecorded } = await lookAgain(set, states, [path, work.folder], job);
  const isScannedAnew =
    states.length === 0 &&
    (await withArchive(
      work.folder,
      { keyring: job.keyring },
      ({ catalog }) => !isDeepStrictEqual(catalog.sources, plan.sourceRecords),
    ));
  const written = states.flatMap(({ parts }) => parts);
  const parts = [...written, ...(await closingParts(set, late, isScannedAnew, job))];
  job.showAs({ stage: 'checking', doneBytes: 0, totalBytes: 0, doneFiles: 0, totalFiles: 0 });
  const warnings = parts.length > 0 ? await writeIndex(set, parts, job) : [];
  await work.sweep();
  const ofParts = written.flatMap(({ receipt }) => receipt?.warnings ?? []);
  return {
    omitted: merged(
      unrecorded,
      parts.flatMap(({ omitted }) => omitted),
    ),
    unchanged,
    warnings: [...new Set([...plan.warnings, ...ofParts, ...warnings])],
  };
}
