import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../base/errors.js';
import { onDisk, parentOf, type PathText } from '../../base/path-text.js';
import type { ExtractReport, FileReport } from '../../reports.js';
import type { ExtractOptions } from '../extract/options.js';
import type { ExtractPlan, ExtractUnit } from '../extract/set/plan.js';
import {
  closeOpenedFolders,
  extractUnit,
  finishExtraction,
  type MadeFolders,
  type UnitFindings,
} from '../extract/set/steps.js';
import { hasOtherIndex, withPlannedIndex, type IndexPlan } from './planned-index.js';
import type { Steps } from './steps.js';

export interface RestorePlan extends IndexPlan, ExtractPlan {
  made: MadeFolders;
}

const exists = (...names: string[]): boolean => existsSync(onDisk(join(...names)));

/** `renamed` has those whose own names have changed. */
function restoredPath(path: PathText, renamed: Map<PathText, PathText>): PathText {
  for (let above = path; renamed.size > 0 && above !== ''; above = parentOf(above)) {
    const fitted = renamed.get(above);
    if (fitted !== undefined) return fitted + path.slice(above.length);
  }
  return path;
}

function isStillThere(location: string, bytes: number): boolean {
  try {
    const stats = lstatSync(onDisk(location));
    return stats.isFile() && stats.size === bytes;
  } catch (error) {
    // A finish that was interrupted may have closed its folder.
    return codeOf(error) === 'EACCES';
  }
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

  stillHolds(open, share, { neededParts, renamed }) {
    const { set } = open.folder.record;
    const { target, settings } = open.order.plan.order;
    if (neededParts.some(({ name, present }) => !present && exists(set, name))) return false;
    if (settings.dryRun) return true;
    const names = new Map(renamed.map((one) => [one.path, one.onDisk]));
    return open
      .require<FileReport[]>(`entries-${share}`)
      .every(({ path, originalBytes }) =>
        isStillThere(join(target, restoredPath(path, names)), originalBytes),
      );
  },

  // The files may be in use by now, and a forced restore would undo that work.
  isSuperseded: (open) => hasOtherIndex(open) || !exists(open.order.plan.order.target),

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
