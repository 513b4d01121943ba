import type { ExtractReport } from '../../reports.js';
import type { ExtractOptions } from '../extract/options.js';
import type { ExtractPlan, ExtractUnit } from '../extract/set/plan.js';
import {
  closeOpenedFolders,
  extractUnit,
  finishExtraction,
  type MadeFolders,
  type UnitFindings,
} from '../extract/set/steps.js';
import { withPlannedIndex, type IndexPlan } from './planned-index.js';
import type { Steps } from './steps.js';

export interface RestorePlan extends IndexPlan, ExtractPlan {
  made: MadeFolders;
}

export const extractSteps: Steps<RestorePlan, ExtractOptions, UnitFindings, ExtractReport> = {
  optionsOf: ({ order }) => order.options,

  runShare(open, share, job, onEntries) {
    const { plan } = open.order;
    // What a killed task has left is cleared away by the finish.
    const order = { ...plan.order, settings: { ...plan.order.settings, isShared: true } };
    const unit = plan.units[share - 1] as ExtractUnit;
    const { bytes: totalBytes, files: totalFiles } = unit;
    job.showAs(
      { stage: 'restoring', doneBytes: 0, doneFiles: 0, totalBytes, totalFiles },
      totalBytes,
      totalFiles,
    );
    return withPlannedIndex(open, job, (index) => extractUnit(index, order, unit, job, onEntries));
  },

  finish(open, shares, job, onEntries) {
    const { plan } = open.order;
    const results = shares.map(({ result }) => result);
    return withPlannedIndex(open, job, (index) =>
      finishExtraction(index, plan, [plan.made, results], job, onEntries),
    );
  },

  discard(_record, open) {
    if (open) closeOpenedFolders(open.order.plan.made);
  },
};
