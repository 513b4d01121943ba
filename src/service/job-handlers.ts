import type { FolderComparison } from '../contract/archive.js';
import type { JobName } from '../contract/jobs.js';
import { protect, repair, type Differences } from '../engine/index.js';
import type { Archives } from './archives.js';
import type { Handlers } from './call.js';
import { stampOf } from './copies.js';
import { saveExport } from './export-job.js';
import { beforeWriting, recordRewrite, recordVerify, verifyAndRecord } from './job-results.js';
import { pathListOf, renamedListOf } from './name-lists.js';
import { saveReport } from './report-job.js';
import { omissionsOf } from './window-words.js';

function comparisonOf(differences: Differences): FolderComparison {
  return {
    identical: differences.identical,
    contentMatched: differences.contentMatched,
    changed: pathListOf(differences.changed),
    missing: pathListOf(differences.missing),
    added: pathListOf(differences.added),
    unreadable: omissionsOf(differences.unreadable),
    renamed: renamedListOf(differences.renamed),
    linksAsFiles: pathListOf(differences.linksAsFiles),
    excluded: pathListOf(differences.excluded),
    beside: pathListOf(differences.beside),
    compared: differences.compared.map(({ source }) => source),
    filesOutside: differences.filesOutside,
    holdsArchive: differences.archiveInside.length > 0,
  };
}

export function jobHandlers(
  archives: Archives,
): Handlers<
  Exclude<JobName, 'pack' | 'add' | 'remove' | 'restore' | 'encrypt' | 'changeKeys' | 'openCopy'>
> {
  return {
    async verify(request, call) {
      const { differences, devices } = await verifyAndRecord(archives, request, call);
      return { comparison: differences && comparisonOf(differences), devices };
    },

    async protect({ parity, ...view }, call) {
      const before = await beforeWriting(await archives.reread(view));
      const { warnings } = await protect(view.archive, parity, call);
      await recordRewrite(archives, before);
      return { warnings };
    },

    async repair({ archive, output }, call) {
      const before = await archives.open(archive).catch(() => null);
      // The save dialog has asked before it gave the name of a file that exists.
      const repaired = await repair(archive, output, { force: true, ...call });
      // Without its key, no file of an encrypted archive was decoded.
      if (!repaired.storedOnly)
        await recordVerify(archives, repaired, await stampOf(output), before);
      return {
        whole: repaired.ok,
        mendedBytes: repaired.mendedBytes,
        shifts: repaired.shifts,
        droppedBytes: repaired.droppedBytes,
        warnings: repaired.warnings,
      };
    },

    export: (request, call) => saveExport(archives, request, call),
    report: (request, call) => saveReport(archives, request, call),
  };
}
