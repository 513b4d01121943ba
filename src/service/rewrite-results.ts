// What the app keeps of a job that writes an archive, or some parts of a set, anew.
import { isWithinAny } from '../engine/base/path-text.js';
import { list, type ArchiveInfo, type FileReport, type RemoveReport } from '../engine/index.js';
import { contentNameOf } from '../engine/wrappers/registry.js';
import type { Archives } from './archives.js';
import { checksIn, type OpenArchive } from './open-commit.js';
import { afterLooking } from './changed-originals.js';
import { checksOf, commitKey, type Copy, stampOf, unknownCopy } from './copies.js';
import type { JobRecord } from './job-record.js';
import { type Before, isSound, protectionOfWhole } from './job-results.js';
import { pathsOf } from './name-lists.js';
import { notesOf, reportsOn } from './notes.js';
import { sourcesLeft, withSources } from './originals.js';
import { newPartsOf, partStampsOf, withoutParts } from './parts.js';

/** The record without a trace of what has been erased. */
export function withoutNames(record: JobRecord, erased: string[], left: FileReport[]): JobRecord {
  const [gone, paths] = [new Set(erased), new Set(pathsOf(left))];
  const isHeld = (name: string): boolean => paths.has(name) || paths.has(contentNameOf(name));
  const { sources, followed, packed, lateOmissions, changed } = record;
  const namesNone = (text: string): boolean => !erased.some((path) => text.includes(path));
  return {
    ...record,
    sources: sourcesLeft(
      sources.filter(([name]) => isHeld(name)),
      erased,
      left,
    ),
    followed: followed.filter(isHeld),
    packed: packed && { ...packed, warnings: packed.warnings.filter(namesNone) },
    lateOmissions: lateOmissions.filter(({ path }) => !gone.has(path)),
    changed: changed.filter(({ path }) => !isWithinAny(path, gone)),
  };
}

/** What was known of the parts that a set has kept. */
function knownOfKeptParts(
  { copy }: OpenArchive,
  { set }: ArchiveInfo,
  written: Copy['parts'],
): Copy {
  const kept = new Set(set?.parts.flatMap(({ name }) => (name in written ? [] : name)));
  if (kept.size === 0) return unknownCopy();
  const { damage, parts, doubted } = withoutParts(
    copy,
    Object.keys(copy.parts).filter((name) => !kept.has(name)),
  );
  return { ...unknownCopy(), damage, parts, doubted };
}

/** After a job that has decoded every file of what it wrote: remove or protect, say. */
export async function recordRewrite(
  archives: Archives,
  before: Before,
  { removed = [], copiesKept = [] }: Partial<Pick<RemoveReport, 'removed' | 'copiesKept'>> = {},
): Promise<void> {
  const { entries, ...listed } = await list(before.info.archive, { keyring: archives.keyring });
  const copies = new Set(copiesKept);
  // The reason for a copy names the file that it is a copy of.
  const reason = 'A file with the same bytes has been removed.';
  const known = reportsOn(entries, before.entries).map((file) =>
    file && copies.has(file.path) ? { ...file, reason } : file,
  );
  const record = {
    ...withoutNames(before.record, removed, entries),
    notes: notesOf(entries, known),
  };
  const written = newPartsOf(listed, before.info, await partStampsOf(listed.archive));
  const old = knownOfKeptParts(before, listed, written);
  const isWritten = ({ parts }: FileReport): boolean => parts.every((name) => name in written);
  const checks = checksOf(
    entries.map((file, at) =>
      isWritten(file)
        ? {
            check: file.gzip?.kept === 'content' ? 'content-matched' : 'identical',
            warnings: [],
          }
        : known[at],
    ),
    entries.every(isWritten) ? undefined : checksIn(before)?.time,
  );
  const copy = {
    ...old,
    parts: { ...old.parts, ...written },
    commits: { [commitKey(listed)]: checks },
  };
  await archives.saveResult(
    { info: listed, entries, record, stamp: await stampOf(listed.archive) },
    {
      ...copy,
      protection: isSound(copy, listed) ? protectionOfWhole(listed.archive, archives) : null,
    },
    before,
  );
}

/**
 * A rebuilt index may have other digests. What is known of the originals goes over to it, and the
 * records that Remove could no longer find are erased.
 */
export async function recordNewIndex(
  archives: Archives,
  archive: string,
  old: JobRecord,
  oldDigests: string[],
): Promise<void> {
  const { info, entries, record, stamp } = await archives.open(archive);
  const kept = new Set(await archives.digestsOf(info));
  await archives.eraseRecords(oldDigests.filter((digest) => !kept.has(digest)));
  const sources = withSources(old.sources, record.sources);
  const changed = afterLooking(old.changed, () => [], record.changed);
  const known = record.sources.length > 0 ? record : { ...old, notes: record.notes };
  await archives.keep(info, entries, { ...known, sources, changed }, stamp);
}

/** A commit that only adds keys leaves all that was known as it was. */
export async function recordNewKeys(archives: Archives, before: OpenArchive): Promise<void> {
  const { entries, ...listed } = await list(before.info.archive, { keyring: archives.keyring });
  const { copy, record } = before;
  const checks = checksIn(before);
  await archives.saveResult(
    { info: listed, entries, record, stamp: await stampOf(listed.archive) },
    {
      ...copy,
      protection: copy.protection && protectionOfWhole(listed.archive, archives),
      commits: { ...copy.commits, ...(checks && { [commitKey(listed)]: checks }) },
    },
    before,
  );
}
