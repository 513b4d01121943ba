// `repair` of a set: judges the copy, and reports on it.
import { sum } from '../../base/collections.js';
import { ColdframeError, damage } from '../../base/errors.js';
import { someOf } from '../../base/wording.js';
import type { Job } from '../../pipeline/job.js';
import type { RepairReport, VerifyReport } from '../../reports.js';
import type { RepairOptions } from '../../options.js';
import { beyondMending } from '../repair/mend-file.js';
import { verifyCopy } from '../repair/verify-copy.js';
import { finishedSetAt } from './reindex.js';
import type { Target } from './rewrite/old-part.js';
import { writeCopy } from './set-copy.js';
import { SetRepair } from './set-repair.js';

/** Only the damaged parts take room: the others are hard links, where the drive allows that. */
export async function repairSet(
  source: string,
  output: string,
  options: RepairOptions,
  job: Job,
): Promise<RepairReport> {
  const folder = finishedSetAt(source);
  const order = { ...options, command: 'repair', source: folder, output };
  const write = async (target: Target): Promise<[SetRepair, VerifyReport | ColdframeError]> => {
    const { id, work, warnings } = target;
    const repair = new SetRepair(folder, target, job);
    const outcome = (await repair.run()) ?? (await verifyCopy(work.folder, options, job, warnings));
    const isLost = outcome instanceof ColdframeError;
    const isBetter = [...repair.mended.values()].some((one) => !one || one.dataMended);
    if (isLost && !isBetter) throw outcome;
    if (!isLost && !outcome.ok && !isBetter) {
      const faults = someOf(
        outcome.damage.map(({ what }) => what),
        '; ',
      );
      const verdict = repair.lacksKey
        ? `Nothing in ${source} can be mended without its key`
        : beyondMending(source);
      throw damage(`${verdict}: ${faults}. The files that are untouched can still be restored.`);
    }
    // Without an index, the mended parts would be cleared away as those of an unfinished copy.
    if (isLost) await work.stake({ id, before: null });
    return [repair, outcome];
  };
  const {
    result: [repair, outcome],
    path,
    warnings,
  } = await writeCopy(order, job, write);
  if (outcome instanceof ColdframeError)
    throw damage(
      [
        `${path} has the mended parts, but no index. `,
        ...outcome.parts,
        ' ',
        { advice: 'reindex' },
      ],
      outcome,
    );
  const total = (field: 'mendedBytes' | 'shifts' | 'droppedBytes'): number =>
    sum(repair.mended.values(), (one) => one?.[field] ?? 0);
  return {
    ...outcome,
    ...{ archive: path, source, warnings, linkedParts: repair.linkedParts },
    ...{
      mendedBytes: total('mendedBytes'),
      shifts: total('shifts'),
      droppedBytes: total('droppedBytes'),
    },
    mendedParts: [...repair.mended.keys()].sort(),
    elapsedMs: job.elapsedMs,
  };
}
