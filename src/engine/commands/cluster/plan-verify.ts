import { keyringOf } from '../../archive/keys/keyring.js';
import { checkOptions } from '../../base/option.js';
import { runJob } from '../../pipeline/job.js';
import type { JobStatus } from '../../reports.js';
import { pairWithArchive } from '../verify/counterparts.js';
import { verifyUnitsOf } from '../verify/set/units.js';
import { requireNoSelection } from '../verify/stored-only.js';
import { VERIFY_OPTIONS, type VerifyOptions } from '../verify/verify.js';
import { PLAN_OPTIONS, absolute, planJob, type PlanOptions } from './plan.js';
import { keptOptions, withIndex } from './planned-index.js';
import type { VerifyPlan } from './verify-steps.js';

/** Plans a `verify` of a set, for `runShares` and `finishJob`. It reads only the index. */
export async function planVerify(
  set: string,
  options: VerifyOptions & PlanOptions = {},
): Promise<JobStatus> {
  checkOptions({ ...PLAN_OPTIONS, ...VERIFY_OPTIONS }, options);
  if (options.storedOnly) requireNoSelection(options);
  const keyring = keyringOf(options);
  const against = options.against?.map(absolute);
  const opening = { commit: options.commit, isKeyless: options.storedOnly && !keyring.isGiven };
  return planJob({
    ...options,
    ...{ command: 'verify', typed: [set], places: [], watched: against ?? [], keyring },
    options: keptOptions(VERIFY_OPTIONS, { ...options, against }),
    plan: (path) =>
      runJob(VERIFY_OPTIONS, { ...options, keyring, device: 'cpu' } as VerifyOptions, (job) =>
        withIndex(path, opening, job, (index, digest) => {
          // A mistyped source is refused before any task has run.
          if (against) pairWithArchive(index, against);
          const units = verifyUnitsOf(index, options);
          const plan: VerifyPlan = { ...opening, digest, units };
          const shares = units.map(({ bytes, files }) => ({ bytes, files }));
          return { plan, shares, encryption: index.encryption };
        }),
      ),
  });
}
