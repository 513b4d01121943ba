import type { VerifyReport } from '../../reports.js';
import { pairWithArchive } from '../verify/counterparts.js';
import { heldToDigest } from '../verify/expected-digest.js';
import { verifyUnit, type VerifyUnit } from '../verify/set/units.js';
import type { PartResult } from '../verify/set/verify-part.js';
import { joinVerification } from '../verify/set/verify-set.js';
import type { VerifyOptions } from '../verify/verify.js';
import { withPlannedIndex, type IndexPlan } from './planned-index.js';
import type { Steps } from './steps.js';

export interface VerifyPlan extends IndexPlan {
  units: VerifyUnit[];
}

export const verifySteps: Steps<VerifyPlan, VerifyOptions, PartResult[], VerifyReport> = {
  optionsOf: ({ order }) => order.options,

  runShare(open, share, job, onEntries) {
    const { plan, options } = open.order;
    const unit = plan.units[share - 1] as VerifyUnit;
    return withPlannedIndex(open, job, (index) =>
      verifyUnit(index, unit, options, job, { onEntries }),
    );
  },

  async finish(open, shares, job, onEntries) {
    const { options } = open.order;
    const results = shares.flatMap(({ result }) => result);
    const report = await withPlannedIndex(open, job, (index) => {
      const pairing = options.against && pairWithArchive(index, options.against);
      return joinVerification(index, results, options, job, { onEntries, pairing });
    });
    return heldToDigest(report, options.expectDigest);
  },
};
