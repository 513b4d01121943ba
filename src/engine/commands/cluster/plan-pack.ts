import { settleEncryption } from '../../archive/keys/key-options.js';
import { keyringOf } from '../../archive/keys/keyring.js';
import { checkOptions } from '../../base/option.js';
import { PACK_OPTIONS, type PackOptions } from '../../options.js';
import { asResumed, recordedOptions } from '../../pipeline/commit/unfinished-job.js';
import { runJob } from '../../pipeline/job.js';
import { nameSources } from '../../pipeline/scan/scan.js';
import type { JobStatus } from '../../reports.js';
import { setNameOf } from '../sets/new-set.js';
import { planPackSteps } from './pack-steps.js';
import { PLAN_OPTIONS, planJob, type PlanOptions } from './plan.js';

/** Plans a `pack` into a new set, for `runShares` and `finishJob`. It reads no file's content. */
export async function planPack(
  sources: string[],
  set: string,
  options: PackOptions & PlanOptions = {},
): Promise<JobStatus> {
  checkOptions({ ...PLAN_OPTIONS, ...PACK_OPTIONS }, options);
  const settled = settleEncryption(options);
  const { encrypt, recipients } = settled;
  const places = [...nameSources(sources).values()];
  return planJob({
    ...options,
    command: 'pack',
    typed: [setNameOf(set)],
    ...{ places, watched: places, keyring: keyringOf(settled) },
    options: recordedOptions(settled),
    isEncrypted: encrypt,
    replaces: options.force,
    differenceFrom({ encryption, keyring }) {
      const lacked = encryption && keyring.lackedBy(encryption, recipients);
      return lacked && `${lacked} is not among its keys`;
    },
    plan(path) {
      const [ordered, resumed] = asResumed('pack', path, sources, settled);
      // The machine that plans need not have the tasks' GPU.
      return runJob(PACK_OPTIONS, { ...resumed, device: 'cpu' }, (job) =>
        planPackSteps(ordered, path, resumed, job),
      );
    },
  });
}
