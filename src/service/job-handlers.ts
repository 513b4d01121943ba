import type { FolderComparison } from '../contract/archive.js';
import type { JobName } from '../contract/jobs.js';
import { protect, reindex, repair, type Differences } from '../engine/index.js';
import type { Archives } from './archives.js';
import type { Handlers } from './call.js';
import { stampOf } from './copies.js';
import { saveExport } from './export-job.js';
import { beforeWriting, recordVerify, verifyAndRecord } from './job-results.js';
import { listOf, pathListOf, renamedListOf } from './name-lists.js';
import { clearOldParts } from './old-parts.js';
import type { OpenedPlaces } from './opened.js';
import { allSources } from './originals.js';
import { partStampsOf } from './parts.js';
import { saveReport } from './report-job.js';
import { recordNewIndex, recordRewrite } from './rewrite-results.js';
import { requireNoSavedWork } from './unfinished.js';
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
    holdsKey: differences.keyInside.length > 0,
  };
}

export function jobHandlers(
  archives: Archives,
  places: OpenedPlaces,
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
      const { warnings, rewritten } = await protect(view.archive, parity, call);
      // A folder would go on looking for the parts that were replaced.
      if (rewritten.length > 0) await places.closeAllOf(view.archive);
      await recordRewrite(archives, before);
      return { warnings };
    },

    async repair({ archive, output }, call) {
      const before = await archives.open(archive).catch(() => null);
      requireNoSavedWork(output, call);
      // The save dialog has asked before it gave the name of a file that exists.
      const repaired = await repair(archive, output, { force: true, ...call });
      // Without its key, no file of an encrypted archive was decoded.
      if (!repaired.storedOnly) {
        const stamps = { stamp: await stampOf(output), partStamps: await partStampsOf(output) };
        await recordVerify(archives, repaired, stamps, before);
      }
      return {
        whole: repaired.ok,
        mendedBytes: repaired.mendedBytes,
        shifts: repaired.shifts,
        droppedBytes: repaired.droppedBytes,
        warnings: repaired.warnings,
      };
    },

    async reindex({ archive, force }, call) {
      const before = await archives.open(archive).catch(() => null);
      const digests = before ? await archives.digestsOf(before.info) : [];
      const sources = before ? await allSources(archives, before) : [];
      const { lacking, passedOver, renamed, warnings, digest } = await reindex(archive, {
        force,
        ...call,
      });
      if (before && before.info.digest !== digest) {
        await recordNewIndex(archives, archive, { ...before.record, sources }, digests);
      }
      return {
        lacking: listOf(lacking),
        passedOver: listOf(
          passedOver.map(({ name, reason }) => ({
            path: name,
            reason: `it ${reason}`,
            missing: false,
          })),
        ),
        renamed: listOf(renamed.map(({ name }) => name)),
        warnings,
      };
    },

    async clearOldParts(view, call) {
      await archives.reread(view);
      return clearOldParts(view.archive, call);
    },

    export: (request, call) => saveExport(archives, request, call),
    report: (request, call) => saveReport(archives, request, call),
  };
}
