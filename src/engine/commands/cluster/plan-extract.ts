import { existsSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import { keyringOf } from '../../archive/keys/keyring.js';
import { ColdframeError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { onDisk } from '../../base/path-text.js';
import { holdsAnyOf } from '../../files/select-entries.js';
import { runJob } from '../../pipeline/job.js';
import type { JobStatus } from '../../reports.js';
import { realPath } from '../../store/disk.js';
import { EXTRACT_OPTIONS, type ExtractOptions } from '../extract/options.js';
import { planExtraction } from '../extract/set/plan.js';
import { makeFolders } from '../extract/set/steps.js';
import type { RestorePlan } from './extract-steps.js';
import { PLAN_OPTIONS, absolute, planJob, type PlanOptions } from './plan.js';
import { keptOptions, withIndex } from './planned-index.js';

/** The job would take restored files for its own notes, and delete them at its end. */
function requireNotRestored(index: Archive, target: string, jobFolder: string): void {
  if (!existsSync(onDisk(target))) return;
  const path = relative(realPath(target), realPath(jobFolder)).split(sep).join('/');
  if (path !== '' && !holdsAnyOf(index, path)) return;
  const message = `Files would be restored into the job's folder, ${jobFolder}. Give it another place with --job-folder.`;
  throw new ColdframeError('usage', message);
}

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
    plan: (path, jobFolder) =>
      runJob(EXTRACT_OPTIONS, own, (job) =>
        withIndex(path, opening, job, async (index, digest) => {
          requireNotRestored(index, place, jobFolder);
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
