import type { Archive } from '../../../archive/archive.js';
import { sum } from '../../../base/collections.js';
import { EntrySink } from '../../../files/entry-sink.js';
import { RestoreScope } from '../../../files/restore-selection.js';
import type { Job } from '../../../pipeline/job.js';
import type { ExtractReport } from '../../../reports.js';
import type { Progress } from '../../../runtime/progress.js';
import type { ExtractOptions } from '../options.js';
import { planExtraction } from './plan.js';
import {
  closeOpenedFolders,
  extractUnit,
  finishExtraction,
  makeFolders,
  type UnitFindings,
} from './steps.js';

/** All the steps, one after another. */
export async function extractSet(
  index: Archive,
  target: string,
  options: ExtractOptions,
  job: Job,
): Promise<ExtractReport> {
  const plan = await planExtraction(index, target, options, job);
  const { order, units } = plan;
  const progress: Progress = {
    ...{ stage: 'restoring', doneBytes: 0, doneFiles: 0 },
    totalBytes: sum(units, ({ bytes }) => bytes),
    totalFiles: sum(units, ({ files }) => files),
  };
  const sink = new EntrySink(options.onEntries);
  sink.expect(progress.totalFiles);
  const scope = new RestoreScope(index, order.scope);
  const made = await makeFolders(index, plan, job);
  try {
    const results: UnitFindings[] = [];
    for (const unit of units) {
      job.showAs({ ...progress }, unit.bytes, unit.files);
      results.push(await extractUnit(index, order, unit, job, sink.take, scope));
      progress.doneBytes += unit.bytes;
      progress.doneFiles += unit.files;
    }
    job.showAs(progress);
    const report = await finishExtraction(index, plan, [made, results], job, sink.take);
    return { ...report, entries: sink.entries };
  } catch (error) {
    closeOpenedFolders(made);
    throw error;
  }
}
