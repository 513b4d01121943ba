import type { FolderComparison } from '../contract/archive.js';
import type { JobName } from '../contract/events.js';
import { type Differences, extract, type FileReport, protect, repair } from '../engine/index.js';
import type { Archives } from './archives.js';
import type { Handlers } from './call.js';
import { learnFromRewriting, learnFromVerifying, verifyAndLearn } from './learning.js';
import { listOf } from './name-lists.js';
import { saveReport } from './report-job.js';
import { pathsToRestore } from './restoration.js';
import { inWindowWords, omissionsOf } from './window-words.js';

function filesAmong(entries: FileReport[]): number {
  return entries.filter(({ type }) => type === 'file').length;
}

function comparisonOf(differences: Differences): FolderComparison {
  return {
    identical: differences.identical,
    contentMatched: differences.contentMatched,
    changed: listOf(differences.changed),
    missing: listOf(differences.missing),
    added: listOf(differences.added),
    unreadable: omissionsOf(differences.unreadable),
  };
}

export function jobHandlers(
  archives: Archives,
): Handlers<Exclude<JobName, 'pack' | 'add' | 'remove'>> {
  return {
    async verify(request, call) {
      const { differences } = await verifyAndLearn(archives, request, call);
      return differences && comparisonOf(differences);
    },

    async restore({ target, selection, force, ...view }, call) {
      const open = await archives.reread(view);
      const paths = selection && pathsToRestore(await open.table(), selection);
      const options = { commit: view.commit, paths, force, ...call };
      const restored = await extract(view.archive, target, options);
      const metDamage =
        restored.damage.length > 0 || restored.failed.some(({ damaged }) => damaged);
      if (metDamage) await archives.distrust(view.archive);
      return {
        target,
        files: filesAmong(restored.entries),
        alreadyThere: restored.alreadyThere,
        bytes: restored.restoredBytes,
        failed: omissionsOf(restored.failed.map((failure) => ({ ...failure, missing: true }))),
        damage: listOf(restored.damage.map(({ what }) => what)),
        warnings: restored.warnings.map(inWindowWords),
      };
    },

    async protect({ parity, ...view }, call) {
      const before = await archives.reread(view);
      const { warnings } = await protect(view.archive, parity, call);
      await learnFromRewriting(archives, view.archive, before);
      return { warnings };
    },

    async repair({ archive, output }, call) {
      const before = await archives.open(archive).catch(() => null);
      // The save dialog has asked before it gave the name of a file that exists.
      const repaired = await repair(archive, output, { force: true, ...call });
      await learnFromVerifying(archives, repaired, before);
      return { whole: repaired.ok, mendedBytes: repaired.mendedBytes, warnings: repaired.warnings };
    },

    report: (request, call) => saveReport(archives, request, call),
  };
}
