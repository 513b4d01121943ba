import type { Selection } from '../contract/requests.js';
import { ColdframeError, remove } from '../engine/index.js';
import { partsNotHere, toRecall } from './absent-parts.js';
import type { Archives } from './archives.js';
import { isLastCommit, type OpenArchive } from './open-commit.js';
import type { Handlers } from './call.js';
import type { TreeNode } from './file-tree.js';
import { beforeRewriting } from './job-results.js';
import { fingerprintOf, listOf, pathListOf } from './name-lists.js';
import type { OpenedPlaces } from './opened.js';
import { allSources } from './originals.js';
import { recordRewrite, withoutNames } from './rewrite-results.js';

interface Chosen {
  /** Every name that goes. */
  nodes: TreeNode[];
  fingerprint: string;
  /** For the engine. It lacks the names that only this app's record holds. */
  paths: string[];
}

async function chosenIn(open: OpenArchive, selection: Selection): Promise<Chosen> {
  const table = await open.table();
  const tops = table.selected(selection);
  if (tops.length === 0) throw new ColdframeError('usage', 'Nothing is selected.');
  const late = new Set(open.record.lateOmissions);
  const inArchive = tops.filter(({ entry, omission }) => entry || !omission || !late.has(omission));
  const paths = inArchive.map(({ path }) => path);
  return {
    nodes: tops.flatMap((top) => table.within(top)).filter(({ type }) => type !== 'series'),
    fingerprint: fingerprintOf([open.info.digest, ...tops.map(({ path }) => path)]),
    paths,
  };
}

/** What a filter lets through can change. So only what the preview listed is erased. */
export function removalHandlers(
  archives: Archives,
  places: OpenedPlaces,
): Handlers<'previewRemoval' | 'remove'> {
  return {
    async previewRemoval({ selection, ...view }, { signal, keyring }) {
      const open = await archives.reread(view);
      const { nodes, fingerprint, paths } = await chosenIn(open, selection);
      const dryRun =
        paths.length > 0 && (await remove(view.archive, paths, { dryRun: true, signal, keyring }));
      const rewritten = new Set(dryRun ? dryRun.rewritten.map(({ name }) => name) : []);
      const pathsOf = (...types: TreeNode['type'][]): string[] =>
        nodes.filter(({ type }) => types.includes(type)).map(({ path }) => path);
      return {
        files: listOf(pathsOf('file', 'link')),
        folders: listOf(pathsOf('folder')),
        omitted: listOf(pathsOf('omitted')),
        copiesKept: pathListOf(dryRun ? dryRun.copiesKept : []),
        rewritten: rewritten.size,
        absent: toRecall(partsNotHere(open).filter(({ name }) => rewritten.has(name))),
        fingerprint,
      };
    },

    async remove({ selection, fingerprint, ...view }, call) {
      const before = await beforeRewriting(await archives.reread(view), call);
      const chosen = await chosenIn(before, selection).catch(() => null);
      if (!isLastCommit(before.info) || chosen?.fingerprint !== fingerprint) {
        const message = 'The archive has changed since the files were listed. Select them again.';
        throw new ColdframeError('failed', message);
      }
      const { info, entries, stamp } = before;
      const record = { ...before.record, sources: await allSources(archives, before) };
      const removed = chosen.nodes.map(({ path }) => path);
      // The app's own records could otherwise keep an erased name.
      if (chosen.paths.length === 0) {
        await archives.eraseRecords(await archives.digestsEver(info));
        await archives.keep(info, entries, withoutNames(record, removed, entries), stamp);
        return { warnings: [] };
      }
      const options = { shownDigest: view.digest, ...call };
      const { copiesKept, warnings } = await archives
        .erasingRecords(before, () => remove(view.archive, chosen.paths, options))
        // A folder or a copy would go on showing what was erased, and a job that fails may have counted.
        .finally(() => places.closeAllOf(view.archive));
      await recordRewrite(archives, { ...before, record }, { removed, copiesKept });
      return { warnings };
    },
  };
}
