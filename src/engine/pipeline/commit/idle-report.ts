import type { Archive } from '../../archive/archive.js';
import { protectionWhenWhole } from '../../archive/parity/protection.js';
import type { PackReport } from '../../reports.js';
import type { Job } from '../job.js';

/** The report of a `pack` or `add` that had nothing to code. */
export function idleReport(archive: Archive, job: Job): PackReport {
  return {
    ...archive.info(),
    entries: [],
    unchanged: [],
    warnings: [],
    survivesBytes: protectionWhenWhole(archive).survivesBytes,
    ...job.dispatcher.report(),
    threads: job.threads,
    elapsedMs: job.elapsedMs,
    stageMs: { scan: job.elapsedMs, code: 0, commit: 0, readBack: 0 },
    measures: {},
  };
}
