import { basename } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import { isFile, type Entry } from '../../archive/catalog/entry.js';
import { isContentOnly, sourceForm } from '../../archive/catalog/wrapping.js';
import { byPath, comparePaths, isWithinAny, type PathText } from '../../base/path-text.js';
import { keptByContent } from '../../files/content.js';
import { findIfListed } from '../../files/follow-links.js';
import { Inclusion, type Candidate } from '../../files/inclusion.js';
import type { Job } from '../../pipeline/job.js';
import { ChangedInput, UnreadableInput, orUnreadable } from '../../pipeline/read/input-errors.js';
import { hashInputs } from '../../pipeline/read/read-files.js';
import { sourcesAround } from '../../pipeline/scan/archive-place.js';
import { APPEARED, CHANGED_LATE } from '../../pipeline/scan/changed-since.js';
import type { DiskInput, Input } from '../../pipeline/scan/input.js';
import { excluder, locateSource, scanRoots } from '../../pipeline/scan/scan.js';
import { EXCLUDED, type ScanRoot } from '../../pipeline/scan/walk.js';
import type { Counterpart, Differences } from '../../reports.js';
import { contentNameOf } from '../../wrappers/registry.js';
import { pairWithArchive } from './counterparts.js';
import { RestoredCopy } from './restored-copy.js';

/** Refuses a mistyped source, so that it is not found out only after the archive has been read. */
export function requireComparable(archive: Archive, entries: Entry[], sources: string[]): void {
  pairWithArchive(archive, entries, sources);
}

/** Whether anything that the comparison found speaks against deleting the originals. */
export function hasDifferences(differences: Differences | null): boolean {
  if (!differences) return false;
  const { changed, missing, added, unreadable, archiveInside } = differences;
  return [changed, missing, added, unreadable, archiveInside].some((list) => list.length > 0);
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

interface Match {
  sha256: string;
  tally: 'identical' | 'contentMatched';
}

/** Lists a file under the reason why it could not be compared. */
function noteFault(
  { attributes: { path } }: Input,
  fault: UnreadableInput,
  found: Differences,
): void {
  if (fault instanceof ChangedInput) found.changed.push(path);
  else if (fault.code === 'ENOENT') found.missing.push(path);
  else found.unreadable.push({ path, reason: fault.message, missing: true });
}

/** Hashes files, and takes those that differ out of `matches`. */
async function dropMismatches(
  files: DiskInput[],
  matches: Map<DiskInput, Match>,
  found: Differences,
  job: Job,
  countsAsProgress: boolean,
): Promise<void> {
  for await (const [file, outcome] of hashInputs(files, job, countsAsProgress)) {
    if (outcome === matches.get(file)?.sha256) continue;
    matches.delete(file);
    noteFault(file, outcome instanceof UnreadableInput ? outcome : new ChangedInput(), found);
  }
}

/** Counts the files that match, and are still as they were once all have been read. */
async function tallyMatches(
  matches: Map<DiskInput, Match>,
  found: Differences,
  job: Job,
): Promise<void> {
  await dropMismatches([...matches.keys()], matches, found, job, true);
  const recent = [...matches.keys()].filter((file) => file.mayChangeUnseen());
  await dropMismatches(recent, matches, found, job, false);
  for (const [file, { tally }] of matches) {
    const changed = orUnreadable(() => file.changed());
    if (changed) noteFault(file, changed === true ? new ChangedInput() : changed, found);
    else found[tally]++;
    await job.advance();
  }
}

/** Compares the archive's entries with their counterparts among the sources, by their bytes. With globs, only what they match counts, on either side. */
export async function compareWithDisk(
  archive: Archive,
  entries: Entry[],
  sources: string[],
  job: Job,
  include?: string[],
): Promise<Differences> {
  const { counterparts, beside, coversAll } = pairWithArchive(archive, entries, sources);
  const copy = new RestoredCopy(entries, (path) => findIfListed(archive, path));
  for (const { path, source } of counterparts) copy.noteCounterpart(path, basename(source));
  const roots = rootsOf(archive, counterparts, job).map((root) => ({
    ...root,
    archivedNames: (folder: PathText, names: PathText[]) => copy.archivedNames(folder, names),
  }));
  const scan = await scanRoots(roots, job, [archive.path]);
  const inclusion = new Inclusion(include);
  const isIncluded = (one: Candidate): boolean =>
    inclusion.has(one) || inclusion.has(keptByContent(archive, one.path) ?? one);
  const files = scan.files.filter(({ attributes }) => isIncluded(attributes));
  const others = scan.others.filter(isIncluded);
  // A folder that cannot be read may hold a match.
  const omitted = scan.omitted.filter(
    (one) => isIncluded(one) || (one.missing && findIfListed(archive, one.path)?.type === 'folder'),
  );
  const covered = new Set(coversAll ? [''] : roots.map(({ path }) => path));
  const expected = new Map(
    entries
      .filter((entry) => isWithinAny(entry.path, covered) && inclusion.has(entry))
      .map((entry) => [entry.path, entry]),
  );
  const found: Differences = {
    identical: 0,
    contentMatched: 0,
    changed: [],
    missing: [],
    added: [],
    unreadable: [],
    compared: counterparts,
    renamed: copy.renamed().filter(({ path }) => expected.has(path)),
    linksAsFiles: [],
    filesOutside: 0,
    excluded: omitted.filter(({ reason }) => reason === EXCLUDED).map(({ path }) => path),
    beside,
    archiveInside: [],
  };
  const seen = new Set<PathText>();
  const take = (path: PathText, entry = expected.get(path)): Entry | undefined => {
    if (entry) seen.add(entry.path);
    else found.added.push(path);
    return entry;
  };

  for (const { path, type, linkTarget } of others) {
    const entry = take(path);
    if (entry && (entry.type !== type || !copy.isTargetOf(entry, linkTarget)))
      found.changed.push(path);
  }
  job.begin(
    'comparing',
    files.reduce((sum, { size }) => sum + size, 0),
    files.length,
  );
  const matches = new Map<DiskInput, Match>();
  for (const file of files) {
    const { path } = file.attributes;
    const byContent = keptByContent(archive, path);
    const entry = take(path, byContent);
    // Where the archive holds a wrapped file in both forms, the one on disk stands for both.
    const alsoHeld = expected.get(contentNameOf(path));
    if (alsoHeld && isContentOnly(alsoHeld.content)) seen.add(alsoHeld.path);
    const forLink = entry?.type === 'link' ? copy.fileFor(entry) : undefined;
    if (forLink) found.linksAsFiles.push(path);
    const { content } = forLink ?? entry ?? {};
    const form = content && (byContent ? sourceForm(content) : content);
    if (form?.size === file.size) {
      const tally = isContentOnly(content) ? 'contentMatched' : 'identical';
      matches.set(file, { sha256: form.sha256, tally });
    } else if (entry) found.changed.push(path);
    await job.advance();
  }
  await tallyMatches(matches, found, job);
  for (const late of (await scan.lookAgain()).filter(isIncluded)) {
    if (late.reason === APPEARED) found.added.push(late.path);
    else if (late.reason === CHANGED_LATE) found.changed.push(late.path);
    else found.unreadable.push({ ...late, reason: 'it can no longer be read' });
  }

  const links = new Set(others.filter(({ type }) => type === 'link').map(({ path }) => path));
  const unexamined = omitted.filter(({ path }) => !links.has(path));
  const skipped = new Set(unexamined.map(({ path }) => path));
  for (const entry of entries) {
    if (seen.has(entry.path)) continue;
    if (expected.has(entry.path) && !isWithinAny(entry.path, skipped))
      found.missing.push(entry.path);
    else if (isFile(entry)) found.filesOutside++;
  }
  for (const list of [found.changed, found.missing, found.added, found.linksAsFiles])
    list.sort(comparePaths);
  return {
    ...found,
    unreadable: [...found.unreadable, ...unexamined.filter(({ missing }) => missing)].sort(byPath),
    archiveInside: sourcesAround(
      sources.map((source) => locateSource(source)[1]),
      archive.path,
    ),
  };
}
