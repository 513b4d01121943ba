import type { Keyring } from '../../archive/keys/keyring.js';
import { PLAN, type WorkFolder } from '../../archive/set/work-folder.js';
import { keyOfJob, mayHaveCounted } from '../../archive/set/written-add.js';
import type { Message } from '../../base/advice.js';
import { ColdframeError, causeOf, damage } from '../../base/errors.js';
import { someOf } from '../../base/wording.js';
import type { AddOptions } from '../../options.js';
import { claimOf } from '../../pipeline/commit/unfinished-job.js';
import type { Job } from '../../pipeline/job.js';
import { onlyCopiesAmong } from '../../pipeline/sets/only-copies.js';
import { SetJob } from '../../pipeline/sets/set-job.js';
import { partChecker } from '../../pipeline/sets/stored-check.js';

const ONLY_COPIES = ' Its parts may hold the only copy of some files.';

export interface Intent {
  command: string;
  /** The set's name. */
  path: string;
  sources?: string[];
  options?: AddOptions;
}

/** Of a pending add. Its plan is gone only once it is being discarded, but may be another job's. */
function onlyCopiesIn(work: WorkFolder, keyring: Keyring): string[] {
  const { claim, forerunners } = work;
  if (!claim?.before || forerunners.length > 0 || !work.has(PLAN)) return [];
  const parts = work.partsOf(claim);
  const set = parts.length > 0 && work.leftover(keyring) && SetJob.open(work, keyring);
  return set ? onlyCopiesAmong(set, parts) : parts;
}

/** Whether discarding the folder's pending add may lose files. Where that cannot be told, it may. */
export function mayHoldOnlyCopies(work: WorkFolder, keyring: Keyring): boolean {
  const { claim } = work;
  if (!claim?.before || !work.isPending(claim) || work.partsOf(claim).length === 0) return false;
  try {
    const counted = mayHaveCounted(work, keyOfJob(work, keyring));
    return counted !== false || onlyCopiesIn(work, keyring).length > 0;
  } catch (error) {
    if (error instanceof ColdframeError) return true;
    throw error;
  }
}

/**
 * Returns what an interrupted job left in a locked work folder, if that is to be resumed, and otherwise
 * clears it away. As with an archive, another job's saved work goes only by force.
 */
export async function takeOver(
  work: WorkFolder,
  { command, path, sources, options = {} }: Intent,
  job: Job,
  warnings: string[],
): Promise<SetJob | undefined> {
  const { keyring } = job;
  const leftover = work.leftover(keyring);
  const claim = claimOf(command, sources, { ...options, keyring });
  let keeps: boolean;
  try {
    keeps = !!leftover && claim.keeps(leftover, path, warnings);
  } catch (error) {
    // The refusal advises force, which would pass over the refusals below too.
    if (!(error instanceof ColdframeError) || !mayHoldOnlyCopies(work, keyring)) throw error;
    throw new ColdframeError(error.kind, [...error.parts, ONLY_COPIES], { cause: error });
  }
  if (keeps) return SetJob.open(work, keyring);
  if (leftover && work.claim?.isShared && !options.force) {
    const advice = leftover.isAppended ? 'finish-or-discard-add' : 'finish-or-discard-pack';
    const message = `${work.folder} holds a plan whose shares may be running elsewhere. `;
    throw new ColdframeError('failed', [message, { advice }]);
  }
  const isPending = !!work.claim && work.isPending(work.claim);
  if (isPending && !options.force && mayHaveCounted(work, keyOfJob(work, keyring)) !== false) {
    const what = `An interrupted add may have written all its parts into ${path}`;
    const message = `${what}, and may have counted in a newer index. `;
    if (!leftover || command !== 'add') throw damage([message, { advice: 'reindex' }]);
    warnings.push(`${what}, so it was resumed.`);
    return SetJob.open(work, keyring);
  }
  const needed = isPending && !options.force ? onlyCopiesIn(work, keyring) : [];
  if (needed.length > 0) {
    const message = `An interrupted add has left parts in ${path} that may hold the only copy of files that have changed or gone since: ${someOf(needed)}. `;
    throw new ColdframeError('failed', [message, { advice: 'finish-or-discard-add' }]);
  }
  await work.sweep(partChecker(job));
  return undefined;
}

/** Words a failure together with what the job leaves behind, and clears that away if it is nothing. */
export async function failureIn(
  work: WorkFolder,
  path: string,
  error: unknown,
): Promise<ColdframeError> {
  const ours = error instanceof ColdframeError;
  const what = ours ? error.parts : [`Cannot write ${path}: ${causeOf(error)}.`];
  const kind = ours ? error.kind : 'failed';
  try {
    if (work.leftover()?.savedBytes) {
      const hasAdvice = what.some((part) => typeof part !== 'string');
      const saved: Message = [` ${work.folder} holds the work so far; `, { advice: 'resume' }];
      return new ColdframeError(kind, hasAdvice ? what : [...what, ...saved], { cause: error });
    }
    // What another job has left is for `takeOver` to judge.
    if (work.isOwnClaim || !work.claim) await work.sweep();
  } catch {
    // The next job clears it away.
  }
  return ours ? error : new ColdframeError(kind, what, { cause: error });
}
