import { withArchive } from '../../archive/open-archive.js';
import { notYetNamed } from '../../archive/writing/unnamed.js';
import { defaultGrammarMemory } from '../../codecs/grammar/budget.js';
import { sum } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { looksLikeSet } from '../../archive/set/places.js';
import type { PackOptions, RecordedOptions } from '../../options.js';
import type { Job } from '../../pipeline/job.js';
import { finishSet, type FinishedSet } from '../../pipeline/sets/finish-set.js';
import { runShare } from '../../pipeline/sets/run-share.js';
import { SetJob } from '../../pipeline/sets/set-job.js';
import { ShareState } from '../../pipeline/sets/share-state.js';
import type { PackReport } from '../../reports.js';
import { NewSet, requireFreeName } from '../sets/new-set.js';
import { failureIn } from '../sets/take-over.js';
import { planNewSet, setReport } from '../sets/write-set.js';
import type { JobRecord } from './job-folder.js';
import type { OpenJob } from './open-job.js';
import type { Planned, Steps } from './steps.js';

const INDEXED_EARLIER =
  'An earlier finish had written the index, and the sources have not been looked at since. "coldframe verify --against" compares them.';

/** The rest is in the set's own work folder, as for a `pack` on one machine. */
interface PackPlan {
  options: RecordedOptions;
  /** Where the set must be reproducible, a node's memory limit may not shape its genomes' frames. */
  grammarMemory?: number;
  /** The stamp of the set that lay at the name when the job was planned. */
  replaces?: string;
  warnings: string[];
}

type PackJob = OpenJob<PackPlan, RecordedOptions>;

export async function planPackSteps(
  sources: string[],
  path: string,
  options: PackOptions,
  job: Job,
): Promise<Planned<PackPlan>> {
  const made = new NewSet(path, options.storage);
  if (made.hasIndex) {
    throw new ColdframeError('failed', notYetNamed('a set', path));
  }
  if (options.resume && !options.force && !made.isBegun && looksLikeSet(path)) {
    const message = `${path} already exists, and there is no job to resume. "coldframe verify --against" compares it with its sources.`;
    throw new ColdframeError('failed', message);
  }
  requireFreeName(path, options.force);
  const warnings = made.lock();
  try {
    const order = { sources, options, warnings, isShared: true };
    const { plan, encryption, work } = await planNewSet(made, order, job);
    // A job that one machine began is shared from now on.
    const { claim } = work;
    if (claim && !claim.isShared) await work.stake({ ...claim, isShared: true });
    return {
      plan: {
        options: plan.options,
        grammarMemory: plan.omitsTimes ? defaultGrammarMemory() : undefined,
        replaces: options.replaces,
        warnings: [...plan.warnings, ...warnings],
      },
      shares: plan.shares.map(({ bytes, files }) => ({ bytes, files })),
      encryption,
      workId: plan.id,
    };
  } catch (error) {
    throw await failureIn(made.work, path, error);
  } finally {
    made.release();
  }
}

/** Undefined once the index is in place, or another command has taken the work away. */
function setJobOf({ folder: { record }, keyring }: PackJob): SetJob | undefined {
  const { work } = new NewSet(record.set);
  return work.claim?.id === record.workId ? SetJob.open(work, keyring) : undefined;
}

function workIsGone({ set }: JobRecord): ColdframeError {
  const message = `${set}.partial no longer holds this job's work: another command has taken it over, or it was deleted. Discard the job.`;
  return new ColdframeError('failed', message);
}

/** What a finish that was interrupted after it had written the index would have said. */
async function finishedIn(path: string, { folder, keyring }: PackJob): Promise<FinishedSet> {
  const { record } = folder;
  const omitted =
    looksLikeSet(path) &&
    (await withArchive(
      path,
      { keyring },
      ({ set, catalog }) => set?.id === record.workId && catalog.omitted,
    ));
  if (!omitted) throw workIsGone(record);
  return { omitted, unchanged: [], warnings: [INDEXED_EARLIER] };
}

async function finishAndName(open: PackJob, job: Job): Promise<FinishedSet> {
  const { record } = open.folder;
  const made = new NewSet(record.set);
  if (!made.isBegun) {
    const earlier = await finishedIn(made.path, open);
    return { ...earlier, warnings: [...earlier.warnings, ...made.oldSetWarnings()] };
  }
  const warnings = made.lock();
  let finished: FinishedSet;
  try {
    const set = setJobOf(open);
    if (!set && !made.hasIndex) throw workIsGone(record);
    finished = await (set ? finishSet(set, made.path, job) : finishedIn(made.work.folder, open));
    if (!set) await made.work.sweep();
  } finally {
    made.release();
  }
  const { options, plan } = open.order;
  const force = options.force ?? plan.options.force;
  warnings.push(...(await made.name({ force, replaces: plan.replaces })));
  return { ...finished, warnings: [...finished.warnings, ...warnings] };
}

export const packSteps: Steps<PackPlan, RecordedOptions, { readBackMs: number }, PackReport> = {
  optionsOf: ({ order: { plan } }) => ({ ...plan.options, grammarMemory: plan.grammarMemory }),

  async runShare(open, share, job, onEntries) {
    const set = setJobOf(open);
    if (!set) throw workIsGone(open.folder.record);
    const { readBackMs } = await runShare(set, share, job, { onEntries });
    return { readBackMs };
  },

  async isIntact(open, share, job) {
    const set = setJobOf(open);
    if (!set) return true;
    const state = new ShareState(set, share, set.plan.shares[share - 1]?.items ?? 0);
    return (await state.catchUp(job)).isComplete;
  },

  async finish(open, shares, job) {
    const { folder, order } = open;
    const finished = await finishAndName(open, job);
    const readBack = sum(shares, ({ result }) => result.readBackMs);
    const code = sum(shares, ({ elapsedMs }) => elapsedMs) - readBack;
    const stageMs = { scan: order.planMs, code, commit: job.elapsedMs, readBack };
    const report = await setReport(
      folder.record.set,
      job,
      { ...finished, stageMs },
      order.plan.warnings,
    );
    return { ...report, threads: Math.max(1, ...shares.map(({ threads }) => threads)) };
  },

  async discard({ set, workId }) {
    const made = new NewSet(set);
    if (made.work.claim?.id !== workId || made.hasIndex) return;
    made.lock();
    await made.work.sweep().finally(() => made.release());
  },
};
