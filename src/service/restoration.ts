import { lstatSync, realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { EngineRequests, Selection } from '../contract/requests.js';
import { absentSentence } from '../engine/archive/set/part-files.js';
import { isWithin, onDisk, parentOf } from '../engine/base/path-text.js';
import { ColdframeError, extract, type ExtractReport } from '../engine/index.js';
import { toRecall } from './absent-parts.js';
import type { Archives } from './archives.js';
import type { OpenArchive } from './open-commit.js';
import type { Call, Handlers } from './call.js';
import { fingerprintOf, listOf, pathListOf, renamedListOf } from './name-lists.js';
import { recordRestore } from './original-results.js';
import type { Table } from './table.js';
import { omissionsOf } from './window-words.js';

export function pathsToRestore(table: Table, selection: Selection): string[] {
  const held = table
    .selected(selection)
    .filter((node) => node.entry ?? table.within(node).some(({ entry }) => entry));
  // To the engine, no path means all.
  if (held.length === 0) {
    throw new ColdframeError('usage', 'The archive holds only the names of what is selected.');
  }
  return held.map(({ path }) => path);
}

function topsOf({ entries }: OpenArchive): string[] {
  return entries.filter(({ path }) => !path.includes('/')).map(({ path }) => path);
}

function isThere(path: string): boolean {
  return lstatSync(onDisk(path), { throwIfNoEntry: false }) !== undefined;
}

/**
 * The folder to restore into. The user may have picked that, or the place of one of the archive's
 * own folders, such as `study` or `study/eeg`, that all the paths lie in.
 */
function rootFor({ entries }: OpenArchive, paths: string[], picked: string): string {
  if (!isThere(picked)) return picked;
  const typeOf = (path: string): string | undefined =>
    entries.find((one) => one.path === path)?.type;
  const real = realpathSync(picked);
  let folder = paths[0] ?? '';
  while (folder !== '' && !paths.every((path) => isWithin(path, folder))) folder = parentOf(folder);
  for (; folder !== ''; folder = parentOf(folder)) {
    const names = folder.split('/');
    if (!real.endsWith(sep + names.join(sep)) || typeOf(folder) !== 'folder') continue;
    // What lies in a folder of its own name was restored there before.
    const [top = ''] = names;
    if (isThere(join(real, top)) && !typeOf(`${folder}/${top}`)) return picked;
    return resolve(real, ...names.map(() => '..'));
  }
  return picked;
}

interface Restoring {
  root: string;
  /** What is in the root with other content. */
  inTheWay(): Promise<string[]>;
  /** With a list, it replaces those paths. */
  run(replaceOnly?: string[]): Promise<ExtractReport>;
}

async function restoringOf(
  archives: Archives,
  { archive, commit, digest, target, selection }: EngineRequests['previewRestore'],
  call: Call,
): Promise<Restoring> {
  const open = await archives.reread({ archive, commit, digest });
  const paths = selection && pathsToRestore(await open.table(), selection);
  const tops = topsOf(open);
  const root = rootFor(open, paths ?? tops, target);
  const options = { commit, shownDigest: digest, paths, ...call };
  return {
    root,
    async inTheWay() {
      // A damaged catalog may have lost the top folders' entries.
      if (open.info.damage.length === 0 && !tops.some((top) => isThere(join(root, top)))) return [];
      return (await extract(archive, root, { ...options, dryRun: true, force: true })).replaced;
    },
    run: (replaceOnly) => extract(archive, root, { ...options, force: !!replaceOnly, replaceOnly }),
  };
}

/** Nothing is replaced that the preview did not list. */
export function restorationHandlers(archives: Archives): Handlers<'previewRestore' | 'restore'> {
  return {
    async previewRestore(request, call) {
      const { root, inTheWay } = await restoringOf(archives, request, call);
      const replaced = await inTheWay();
      return {
        root,
        replaced: pathListOf(replaced),
        fingerprint: fingerprintOf([root, ...replaced]),
      };
    },

    async restore(request, call) {
      const { root, inTheWay, run } = await restoringOf(archives, request, call);
      const listed = request.force ? await inTheWay() : undefined;
      if (listed && fingerprintOf([root, ...listed]) !== request.fingerprint) {
        const message = 'The folder has changed since it was looked at, so nothing was replaced.';
        throw new ColdframeError('failed', message);
      }
      const restored = await run(listed);
      const { damage, failed } = restored;
      if (damage.length > 0 || failed.some(({ damaged }) => damaged)) {
        await archives.distrust(request.archive);
      }
      await recordRestore(archives, request, restored);
      const ofAbsence = new Set(restored.absentParts.map(({ name }) => absentSentence(name)));
      const lost = failed.filter(({ leftAlone, reason }) => !leftAlone && !ofAbsence.has(reason));
      return {
        root,
        files: restored.entries.filter(({ type }) => type === 'file').length,
        alreadyThere: restored.alreadyThere,
        bytes: restored.restoredBytes,
        replaced: pathListOf(restored.replaced),
        renamed: renamedListOf(restored.renamed),
        linksAsFiles: pathListOf(restored.linksAsFiles),
        leftAlone: pathListOf(failed.filter(({ leftAlone }) => leftAlone).map(({ path }) => path)),
        failed: omissionsOf(lost.map(({ path, reason }) => ({ path, reason, missing: true }))),
        absent: toRecall(restored.absentParts),
        neverPacked: omissionsOf(restored.omitted.filter(({ missing }) => missing)),
        damage: listOf(damage.map(({ what }) => what)),
        devices: restored.devices,
        warnings: restored.warnings,
      };
    },
  };
}
