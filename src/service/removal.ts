import { createHash } from 'node:crypto';
import { ColdframeError, remove } from '../engine/index.js';
import { type Archives, digestsOf } from './archives.js';
import type { Handlers } from './call.js';
import { learnFromRewriting } from './learning.js';
import { listOf } from './name-lists.js';
import { inWindowWords } from './window-words.js';

function fingerprintOf(paths: string[]): string {
  return createHash('sha256').update(JSON.stringify(paths)).digest('hex');
}

/** Rows are named by their place, which can change. So only what the preview listed is erased. */
export function removalHandlers(archives: Archives): Handlers<'previewRemoval' | 'remove'> {
  return {
    async previewRemoval({ selection, ...view }, { signal }) {
      const paths = (await archives.reread(view)).table.paths(selection.query, selection.rows);
      const { removed, copiesKept } = await remove(view.archive, paths, { dryRun: true, signal });
      return {
        removed: listOf(removed),
        copiesKept: listOf(copiesKept),
        fingerprint: fingerprintOf([view.digest, ...paths]),
      };
    },

    async remove({ selection, fingerprint, ...view }, call) {
      const before = await archives.reread(view);
      const paths = before.table.paths(selection.query, selection.rows);
      const isLast = before.info.commit === before.info.commits.at(-1)?.number;
      if (!isLast || fingerprintOf([view.digest, ...paths]) !== fingerprint) {
        const message = 'The archive has changed since the files were listed. Select them again.';
        throw new ColdframeError('failed', message);
      }
      const digests = await digestsOf(before.info);
      const removal = await remove(view.archive, paths, call);
      // The app's own records could otherwise keep an erased name.
      await Promise.all(digests.map((digest) => archives.records.erase(digest)));
      await learnFromRewriting(archives, view.archive, before, removal);
      return { warnings: removal.warnings.map(inWindowWords) };
    },
  };
}
