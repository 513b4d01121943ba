import { keyringOf } from '../../archive/keys/keyring.js';
import { checkOptions } from '../../base/option.js';
import { runJob } from '../../pipeline/job.js';
import type { JobStatus } from '../../reports.js';
import { EXTRACT_OPTIONS, type ExtractOptions } from '../extract/options.js';
import { planExtraction } from '../extract/set/plan.js';
import { makeFolders } from '../extract/set/steps.js';
import type { RestorePlan } from './extract-steps.js';
import { PLAN_OPTIONS, absolute, planJob, type PlanOptions } from './plan.js';
import { keptOptions, withIndex } from './planned-index.js';

/** Plans an `extract` of a set, for `runShares` and `finishJob`. It reads only the index, and makes the folders. */
export async function planExtract(
  set: string,
  target: string,
  options: ExtractOptions & PlanOptions = {},
): Promise<JobStatus> {
  checkOptions({ ...PLAN_OPTIONS, ...EXTRACT_OPTIONS }, options);
  const keyring = keyringOf(options);
  const [place, opening] = [absolute(target), { commit: options.commit }];
  const own: ExtractOptions = { ...options, keyring, device: 'cpu' };
  return planJob({
    ...options,
    ...{ command: 'extract', typed: [set, target], places: [place], watched: [], keyring },
    options: keptOptions(EXTRACT_OPTIONS, options),
    plan: (path) =>
      runJob(EXTRACT_OPTIONS, own, (job) =>
        withIndex(path, opening, job, async (index, digest) => {
          const limits = { bytes: index.set?.partSize };
          const found = await planExtraction(index, place, options, job, limits);
          const made = await makeFolders(index, found, job);
          const plan: RestorePlan = { ...opening, ...found, digest, made };
          const shares = found.units.map(({ bytes, files }) => ({ bytes, files }));
          return { plan, shares, encryption: index.encryption };
        }),
      ),
  });
}
