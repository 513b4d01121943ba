import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import type { VerifyReport } from '../../reports.js';
import { pairWithArchive } from '../verify/counterparts.js';
import { heldToDigest } from '../verify/expected-digest.js';
import { verifyUnit, type VerifyUnit } from '../verify/set/units.js';
import type { PartResult } from '../verify/set/verify-part.js';
import { joinVerification } from '../verify/set/verify-set.js';
import type { VerifyOptions } from '../verify/verify.js';
import type { DoneShare, OpenJob } from './open-job.js';
import { hasOtherIndex, withPlannedIndex, type IndexPlan } from './planned-index.js';
import type { Steps } from './steps.js';

export interface VerifyPlan extends IndexPlan {
  units: VerifyUnit[];
}

interface VerifiedShare {
  /** From before the parts were read. */
  stamps: string[];
  parts: PartResult[];
}

/** The sizes and times of a share's parts. Inodes may differ from one machine to the next. */
function stampsOf({ folder, order }: OpenJob<VerifyPlan>, share: number): string[] {
  return (order.plan.units[share - 1] as VerifyUnit).parts.map((name) => {
    try {
      const { size, mtimeMs } = statSync(onDisk(join(folder.record.set, name)));
      return `${size} ${mtimeMs}`;
    } catch (error) {
      return codeOf(error) ?? '';
    }
  });
}

function stillHolds(open: OpenJob<VerifyPlan>, share: number, { stamps }: VerifiedShare): boolean {
  return isDeepStrictEqual(stamps, stampsOf(open, share));
}

export const verifySteps: Steps<VerifyPlan, VerifyOptions, VerifiedShare, VerifyReport> = {
  optionsOf: ({ order }) => order.options,

  async runShare(open, share, job, onEntries) {
    const { plan, options } = open.order;
    const unit = plan.units[share - 1] as VerifyUnit;
    const stamps = stampsOf(open, share);
    const parts = await withPlannedIndex(open, job, (index) =>
      verifyUnit(index, unit, options, job, { onEntries }),
    );
    return { stamps, parts };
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
      return joinVerification(index, results, options, job, { onEntries, pairing });
    });
    return heldToDigest(report, options.expectDigest);
  },
};
