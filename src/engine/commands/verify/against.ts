import { basename } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import { inRuns, sum } from '../../base/collections.js';
import { BATCH_ENTRIES } from '../../files/entry-sink.js';
import { findIfListed } from '../../files/follow-links.js';
import type { Job } from '../../pipeline/job.js';
import { sourcesAround, sourcesAroundKeys } from '../../pipeline/scan/archive-place.js';
import { excluder, locateSource } from '../../pipeline/scan/scan.js';
import { EXCLUDED, Walk, type ScanRoot, type Sighting } from '../../pipeline/scan/walk.js';
import type { Counterpart, Differences, Omission } from '../../reports.js';
import { Comparison } from './comparison.js';
import type { Pairing } from './counterparts.js';
import { RestoredCopy } from './restored-copy.js';

/** Whether anything that the comparison found speaks against deleting the originals. */
export function hasDifferences(differences: Differences | null): boolean {
  if (!differences) return false;
  const { changed, missing, added, unreadable, archiveInside, keyInside } = differences;
  return [changed, missing, added, unreadable, archiveInside, keyInside].some(
    (list) => list.length > 0,
  );
}

/** Each source is looked at as it was packed, and the job's own options apply on top of that. */
function rootsOf(archive: Archive, counterparts: Counterpart[], job: Job): ScanRoot[] {
  const { sources, omitted } = archive.catalog;
  const records = new Map(sources.map((record) => [record.name, record]));
  // A format 1 archive records no globs, only the paths that they matched.
  const leftOut = new Set(
    omitted.filter(({ reason }) => reason === EXCLUDED).map(({ path }) => path),
  );
  const isExcludedNow = excluder(job.options.exclude ?? []);
  return counterparts.map(({ source, path: root }) => {
    const record = records.get(root.split('/')[0] ?? '');
    const wasExcluded = excluder(record?.exclude ?? []);
    // What an earlier commit took in is compared, whatever a later one left out.
    return {
      path: root,
      location: source,
      isExcluded: (path) =>
        isExcludedNow(path) ||
        ((leftOut.has(path) || wasExcluded(path)) && !findIfListed(archive, path)),
      follows: (path) =>
        !!job.options.followLinks ||
        (!!record?.followLinks && findIfListed(archive, path)?.type !== 'link'),
    };
  });
}

function* walk(roots: ScanRoot[], own: string[]): Generator<Sighting | Omission> {
  const walker = new Walk(own);
  for (const root of roots) yield* walker.from(root);
}

/**
 * Compares the archive's entries with their counterparts among the sources, by their bytes, a stretch
 * of the walk at a time. With globs, only what they match counts, on either side.
 */
export async function compareWithDisk(
  archive: Archive,
  pairing: Pairing,
  job: Job,
  include?: string[],
): Promise<Differences> {
  const { sources, counterparts, beside } = pairing;
  const copy = new RestoredCopy(archive);
  for (const { path, source } of counterparts) copy.noteCounterpart(path, basename(source));
  const roots = rootsOf(archive, counterparts, job).map((root): ScanRoot => ({
    ...root,
    archivedNames: (folder, names) => copy.archivedNames(folder, names),
  }));
  const own = [archive.partFiles?.folder ?? archive.path];
  const comparison = new Comparison({ archive, pairing, roots, copy, include }, job);
  job.begin('scanning');
  let isFirst = true;
  for (const found of inRuns(walk(roots, own), BATCH_ENTRIES)) {
    const stretch = await comparison.gather(found);
    const { files, originalBytes } = archive.catalog.totals;
    // Of a longer walk, only the archive can tell how much is to come.
    if (isFirst && found.length === BATCH_ENTRIES) job.begin('comparing', originalBytes, files);
    else if (isFirst)
      job.begin(
        'comparing',
        sum(stretch.files, ({ size }) => size),
        stretch.files.length,
      );
    isFirst = false;
    await comparison.compare(stretch);
  }
  await comparison.lookAgain(own);
  const places = [...sources.map((source) => locateSource(source)[1]), ...comparison.linkedFolders];
  return {
    ...(await comparison.conclude()),
    compared: counterparts,
    beside,
    archiveInside: sourcesAround(places, archive.path),
    keyInside: sourcesAroundKeys(places, archive.encryption, job.keyring),
  };
}
