import type { VerifyReport } from '../../reports.js';
import { pairWithArchive } from '../verify/counterparts.js';
import { heldToDigest } from '../verify/expected-digest.js';
import { verifyUnit, type VerifiedPart, type VerifyUnit } from '../verify/set/units.js';
import { joinVerification } from '../verify/set/verify-set.js';
import { changedParts, whileStillThere } from '../verify/still-there.js';
import type { VerifyOptions } from '../verify/verify.js';
import type { DoneShare, OpenJob } from './open-job.js';
import { hasOtherIndex, withPlannedIndex, type IndexPlan } from './planned-index.js';
import type { Steps } from './steps.js';

export interface VerifyPlan extends IndexPlan {
  units: VerifyUnit[];
}

interface VerifiedShare {
  parts: VerifiedPart[];
}

function stillHolds({ folder }: OpenJob<VerifyPlan>, _: number, { parts }: VerifiedShare): boolean {
  return changedParts(folder.record.set, parts).length === 0;
}

export const verifySteps: Steps<VerifyPlan, VerifyOptions, VerifiedShare, VerifyReport> = {
  optionsOf: ({ order }) => order.options,

  async runShare(open, share, job, onEntries) {
    const { plan, options } = open.order;
    const unit = plan.units[share - 1] as VerifyUnit;
    const parts = await withPlannedIndex(open, job, (index) =>
      verifyUnit(index, unit, options, job, { onEntries }),
    );
    return { parts };
  },

  stillHolds,

  isSuperseded: (open) =>
    hasOtherIndex(open) ||
    open.folder.shareNumbers.some((share) => {
      const { result } = open.require<DoneShare<VerifiedShare>>(`done-${share}`);
      return !stillHolds(open, share, result);
    }),

  async finish(open, shares, job, onEntries) {
    const { options } = open.order;
    const results = shares.flatMap(({ result }) => result.parts);
    const report = await withPlannedIndex(open, job, (index) => {
      const pairing = options.against && pairWithArchive(index, options.against);
      return whileStillThere(index, () =>
        joinVerification(index, results, options, job, { onEntries, pairing }),
      );
    });
    return heldToDigest(report, options.expectDigest);
  },
};
