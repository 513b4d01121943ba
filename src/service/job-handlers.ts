import { stat, writeFile } from 'node:fs/promises';
import type { FolderComparison } from '../contract/archive.js';
import type { JobName } from '../contract/events.js';
import { firstOf } from '../contract/paging.js';
import {
  add,
  ColdframeError,
  type Differences,
  extract,
  type FileReport,
  info,
  pack,
  protect,
  remove,
  repair,
  report,
  verify,
} from '../engine/index.js';
import type { Archives, OpenArchive } from './archives.js';
import type { Handlers } from './call.js';
import { learnFromPacking, learnFromRewriting, learnFromVerifying } from './learning.js';
import type { Surveys } from './surveys.js';
import { inWindowWords, omissionsOf } from './window-words.js';

const FRESH_CHECK_MS = 60 * 60 * 1000;

function filesAmong(entries: FileReport[]): number {
  return entries.filter(({ type }) => type === 'file').length;
}

function comparisonOf(differences: Differences): FolderComparison {
  return {
    identical: differences.identical,
    contentMatched: differences.contentMatched,
    changed: firstOf(differences.changed),
    missing: firstOf(differences.missing),
    added: firstOf(differences.added),
    unreadable: omissionsOf(differences.unreadable),
  };
}

/** Otherwise a report verifies the archive itself: it must not pass an old check off as new. */
function isFreshlyChecked({ entries, record: { checkup } }: OpenArchive): boolean {
  if (!checkup || checkup.damage.length > 0) return false;
  const fresh = Date.now() - Date.parse(checkup.time) < FRESH_CHECK_MS;
  return fresh && entries.every(({ check }) => check !== 'unchecked');
}

async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all(
    [first, second].map((path) => stat(path, { bigint: true }).catch(() => null)),
  );
  return !!a && a.ino === b?.ino && a.dev === b.dev;
}

export function jobHandlers(archives: Archives, surveys: Surveys): Handlers<JobName> {
  return {
    async pack({ output, parity, force, resume, ...plan }, call) {
      const options = { ...(await surveys.optionsOf(plan, call)), parity, force, resume };
      await learnFromPacking(archives, await pack(plan.sources, output, options), plan.sources);
    },

    async add({ archive, replace, resume, ...plan }, call) {
      const before = await archives.open(archive);
      const options = { ...(await surveys.optionsOf(plan, call)), replace, resume };
      const added = await add(archive, plan.sources, options);
      if (added.entries.length > 0) await learnFromPacking(archives, added, plan.sources, before);
      return {
        added: filesAmong(added.entries),
        unchanged: added.unchanged.length,
        notTaken: omissionsOf(added.omitted.filter(({ missing }) => missing)),
      };
    },

    async verify({ against, archive, commit }, call) {
      const before = await archives.open(archive, commit);
      const verified = await verify(archive, { commit, against, ...call });
      await learnFromVerifying(archives, verified, before, against);
      return verified.differences && comparisonOf(verified.differences);
    },

    async restore({ target, selection, force, ...view }, call) {
      const open = await archives.reread(view);
      const paths = selection && open.table.paths(selection.query, selection.rows);
      const options = { commit: view.commit, paths, force, ...call };
      const restored = await extract(view.archive, target, options);
      if (restored.failed.some(({ damaged }) => damaged)) await archives.distrust(view.archive);
      return {
        target,
        files: filesAmong(restored.entries),
        alreadyThere: restored.alreadyThere,
        bytes: restored.restoredBytes,
        failed: omissionsOf(restored.failed.map((failure) => ({ ...failure, missing: true }))),
        warnings: restored.warnings.map(inWindowWords),
      };
    },

    async remove({ selection, ...view }, call) {
      const before = await archives.reread(view);
      const paths = before.table.paths(selection.query, selection.rows);
      const commits = before.info.commits.map(({ number }) =>
        info(view.archive, { commit: number }),
      );
      const digests = (await Promise.all(commits)).map(({ digest }) => digest);
      const { warnings } = await remove(view.archive, paths, call);
      // The app's own records could otherwise keep an erased name.
      await Promise.all(digests.map((digest) => archives.records.erase(digest)));
      await learnFromRewriting(archives, view.archive, before);
      return { warnings };
    },

    async protect({ parity, ...view }, call) {
      const before = await archives.reread(view);
      await protect(view.archive, parity, call);
      await learnFromRewriting(archives, view.archive, before);
    },

    async repair({ archive, output }, call) {
      const before = await archives.open(archive).catch(() => null);
      // The save dialog has asked before it gave the name of a file that exists.
      const repaired = await repair(archive, output, { force: true, ...call });
      await learnFromVerifying(archives, repaired, before);
      return { whole: repaired.ok, mendedBytes: repaired.mendedBytes, warnings: repaired.warnings };
    },

    async report({ format, output, ...view }, call) {
      if (await isSameFile(output, view.archive)) {
        throw new ColdframeError('usage', 'A report cannot take the place of its archive.');
      }
      const open = await archives.reread(view);
      const entries = isFreshlyChecked(open) ? open.entries : undefined;
      const options = { commit: view.commit, entries, ...call };
      const { bytes, damaged } = await report(view.archive, format, options);
      await writeFile(output, bytes);
      return { damaged };
    },
  };
}
