import type { Selection } from '../contract/requests.js';
import { ColdframeError, remove, type RemoveOptions, type RemoveReport } from '../engine/index.js';
import { type Archives, digestsOf, isLastCommit, type OpenArchive } from './archives.js';
import type { Handlers } from './call.js';
import type { TreeNode } from './file-tree.js';
import { learnFromRewriting } from './learning.js';
import { fingerprintOf, listOf } from './name-lists.js';
import { inWindowWords } from './window-words.js';

type Erased = Pick<RemoveReport, 'removed' | 'copiesKept' | 'warnings'>;

interface Chosen {
  /** Every name that goes. */
  nodes: TreeNode[];
  fingerprint: string;
  erase(options: RemoveOptions): Promise<Erased>;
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
    erase: async (options) =>
      paths.length > 0
        ? remove(open.info.archive, paths, options)
        : { removed: [], copiesKept: [], warnings: [] },
  };
}

/** What a filter lets through can change. So only what the preview listed is erased. */
export function removalHandlers(archives: Archives): Handlers<'previewRemoval' | 'remove'> {
  return {
    async previewRemoval({ selection, ...view }, { signal }) {
      const { nodes, fingerprint, erase } = await chosenIn(await archives.reread(view), selection);
      const { copiesKept } = await erase({ dryRun: true, signal });
      const pathsOf = (...types: TreeNode['type'][]): string[] =>
        nodes.filter(({ type }) => types.includes(type)).map(({ path }) => path);
      return {
        files: listOf(pathsOf('file', 'link')),
        folders: listOf(pathsOf('folder')),
        omitted: listOf(pathsOf('omitted')),
        copiesKept: listOf(copiesKept),
        fingerprint,
      };
    },

    async remove({ selection, fingerprint, ...view }, call) {
      const before = await archives.reread(view);
      const chosen = await chosenIn(before, selection).catch(() => null);
      if (!isLastCommit(before.info) || chosen?.fingerprint !== fingerprint) {
        const message = 'The archive has changed since the files were listed. Select them again.';
        throw new ColdframeError('failed', message);
      }
      const digests = await digestsOf(before.info);
      const { copiesKept, warnings } = await chosen.erase(call);
      // The app's own records could otherwise keep an erased name.
      await Promise.all(digests.map((digest) => archives.records.erase(digest)));
      const removed = chosen.nodes.map(({ path }) => path);
      await learnFromRewriting(archives, view.archive, before, { removed, copiesKept });
      return { warnings: warnings.map(inWindowWords) };
    },
  };
}
