import type { Archive } from '../../archive/archive.js';
import { withArchive } from '../../archive/open-archive.js';
import { byPath } from '../../base/path-text.js';
import { withOmissions } from '../../files/file-report.js';
import { selectForRestore } from '../../files/restore-selection.js';
import { runJob, type Job } from '../../pipeline/job.js';
import type { ExtractReport } from '../../reports.js';
import { nameSystemFor } from '../../store/names/name-rules.js';
import { Extraction, requireTree } from './extraction.js';
import { extractReport } from './findings.js';
import { GuardedTarget } from './guarded-target.js';
import { EXTRACT_OPTIONS, type ExtractOptions } from './options.js';
import { fittedPathsOf } from './renaming.js';
import { extractSet } from './set/extract-set.js';

export { EXTRACT_OPTIONS, type ExtractOptions };

async function extractArchive(
  archive: Archive,
  target: string,
  options: ExtractOptions,
  job: Job,
): Promise<ExtractReport> {
  const selection = selectForRestore(archive, options);
  requireTree(archive, selection.entries);
  const isAll = !options.paths?.length && !options.include?.length;
  const system = nameSystemFor(options.names);
  const paths = fittedPathsOf(archive, system, isAll ? selection.entries : undefined);
  const folder = new GuardedTarget(target, archive, job.keyring, options, paths);
  const extraction = new Extraction(archive, folder, job);
  await extraction.run(selection).finally(() => folder.close());
  const findings = await extraction.findings();
  const { omitted } = selection;
  const entries = withOmissions(extraction.restored.sort(byPath), omitted);
  return extractReport({ archive, target, entries, settings: options, omitted }, [findings], job);
}

/** Restores files into a folder. Each gets its name only once its SHA-256 has matched. */
export function extract(
  archive: string,
  target: string,
  options: ExtractOptions = {},
): Promise<ExtractReport> {
  return runJob(EXTRACT_OPTIONS, options, (job) =>
    withArchive(archive, options, (open) =>
      (open.set ? extractSet : extractArchive)(open, target, options, job),
    ),
  );
}
