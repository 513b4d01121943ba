// Compares sources with what an archive or a set holds already.
import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../../archive/archive.js';
import {
  isFile,
  type Attributes,
  type Entry,
  type FileEntry,
} from '../../archive/catalog/entry.js';
import { formsOf } from '../../archive/catalog/wrapping.js';
import { parentOf, type PathText } from '../../base/path-text.js';
import { omissionReason } from '../../omission-reasons.js';
import type { Omission } from '../../reports.js';
import type { Job } from '../job.js';
import { UnreadableInput } from '../read/input-errors.js';
import { hashInputs } from '../read/read-files.js';
import { recoverFiles } from '../restore/recover.js';
import { totalBytes } from '../restore/recovery.js';
import type { DiskInput, Input } from '../scan/input.js';
import { contentNames, type ContentNames, type NamedSources } from '../unwrap/content-names.js';

export const DIFFERS = omissionReason('differs');
const HELD_AS_FOLDER = 'the archive holds a folder of that name; remove that first';
/** The bits of a mode that give nothing to the group or to others. */
const NOT_FOR_OTHERS = 0o7700;

interface Candidates {
  hashes: Map<Input, string>;
  /** Why a file has no hash. */
  faults: Map<Input, string>;
}

/** Hashes the files that have the size of something in the archive. */
async function hashCandidates(files: Input[], old: FileEntry[], job: Job): Promise<Candidates> {
  const sizes = new Set(old.flatMap(({ content }) => formsOf(content).map(({ size }) => size)));
  const candidates = files.filter(({ size }) => sizes.has(size));
  const { hashes, faults }: Candidates = { hashes: new Map(), faults: new Map() };
  job.begin(
    'comparing',
    candidates.reduce((sum, { size }) => sum + size, 0),
    candidates.length,
  );
  for await (const [file, outcome] of hashInputs(candidates, job, true)) {
    if (outcome instanceof UnreadableInput) faults.set(file, outcome.message);
    else hashes.set(file, outcome);
  }
  return { hashes, faults };
}

/** Decodes old files from the disk, and returns those that are whole. */
async function wholeOnDisk(
  archive: Archive,
  entries: FileEntry[],
  job: Job,
): Promise<Set<FileEntry>> {
  const whole = new Set<FileEntry>();
  if (entries.length > 0) archive.store.evictFromCache();
  job.begin('verifying', totalBytes(entries), entries.length);
  await recoverFiles(archive, entries, job, {
    done: ({ entry, damage }) => void (damage ?? whole.add(entry)),
  });
  return whole;
}

export interface Earlier {
  entries: Pick<Map<PathText, Entry>, 'get' | 'has'>;
  /** Those that a source may have the content of. */
  files: FileEntry[];
  /** The paths that may not be taken, so far. Nor may anything below them. */
  refused: Set<PathText>;
  /** Whether there are entries at a path or below it. A rebuilt index may lack their folder. */
  holdsAnyOf?(path: PathText): boolean;
  /** Why a file's bytes are out of reach, though they are not known to be lost. */
  whyUnchecked?(entry: FileEntry): string | undefined;
}

export interface SortedOut {
  /** What is new, or is to replace something. */
  files: DiskInput[];
  others: Attributes[];
  restated: Entry[];
  omitted: Omission[];
  unchanged: Map<PathText, Input>;
  /** The files that would be unchanged, if their copies could have been decoded. */
  unchecked: Omission[];
  /** The earlier files that were decoded, and are whole. */
  whole: Set<FileEntry>;
  contentNames: ContentNames;
}

/** Sorts sources into new, unchanged, and not to be taken. */
export async function sortOut(
  archive: Archive,
  found: NamedSources,
  { entries: old, files: oldFiles, refused, holdsAnyOf, whyUnchecked }: Earlier,
  job: Job,
  replace: boolean,
  warnings: string[],
): Promise<SortedOut> {
  const names = contentNames(found, job.options, old);
  const { hashes, faults } = await hashCandidates(found.files, oldFiles, job);
  const wanted = new Set(hashes.values());
  const isWanted = (entry: FileEntry): boolean =>
    formsOf(entry.content).some(({ sha256 }) => wanted.has(sha256)) && !whyUnchecked?.(entry);
  const whole = await wholeOnDisk(archive, oldFiles.filter(isWanted), job);
  const wholePaths = new Set(Array.from(whole, ({ path }) => path));

  const omitted: Omission[] = [];
  /** Whether something may take its path. If not, `difference` is given as the reason. */
  const admits = (
    { path, type }: Pick<Entry, 'path' | 'type'>,
    same: boolean,
    difference = DIFFERS,
  ): boolean => {
    const held = old.get(path)?.type ?? (type !== 'folder' && holdsAnyOf?.(path) && 'folder');
    if (refused.has(parentOf(path))) refused.add(path);
    else if (held && !same && (held === 'folder' || !replace)) {
      refused.add(path);
      const reason = held === 'folder' ? HELD_AS_FOLDER : difference;
      omitted.push({ path, reason, missing: true });
    }
    return !refused.has(path);
  };

  const restated: Entry[] = [];
  /** A restore must not open what has been closed since. Only `replace` opens what was closed. */
  const noteAttributes = (before: Entry, now: Attributes, isSame = true): void => {
    const { ownership = before.ownership } = now;
    // The mode is part of an access list: an earlier one would mask the grants of a new list.
    const hasNewList =
      isSame && !isDeepStrictEqual(ownership?.accessList, before.ownership?.accessList);
    const permissions =
      replace || hasNewList
        ? now.permissions
        : before.permissions & (now.permissions | NOT_FOR_OTHERS);
    // They may describe the content, so those of a version that is not taken are not either.
    const { extended } = isSame && now.ownership ? now : before;
    const was = [before.permissions, before.ownership, before.extended];
    if (!isDeepStrictEqual([permissions, ownership, extended], was))
      restated.push({ ...before, permissions, ownership, extended });
  };

  const others = found.others.filter((other) => {
    const { path, type, linkTarget } = other;
    const before = old.get(path);
    const same = before?.type === type && before.linkTarget === linkTarget;
    if (!admits(other, same)) return false;
    if (same) noteAttributes(before, other);
    return !same;
  });

  const unchecked: Omission[] = [];
  const unchanged = new Map<PathText, Input>();
  const files = found.files.filter((file) => {
    const path = names.get(file) ?? file.attributes.path;
    const before = old.get(path);
    const oldHash = names.has(file)
      ? before?.content?.wrapping?.wrappedSha256
      : before?.content?.sha256;
    const same =
      before !== undefined && isFile(before) && hashes.has(file) && oldHash === hashes.get(file);
    if (!admits({ path, type: 'file' }, same, faults.get(file))) {
      if (before?.type === 'file') noteAttributes(before, file.attributes, false);
      return false;
    }
    if (!same) return true;
    const reason = whyUnchecked?.(before);
    if (reason) unchecked.push({ path, reason, missing: true });
    else if (!wholePaths.has(path)) {
      warnings.push(`${path} was damaged in the archive, and has been packed again.`);
      return true;
    } else unchanged.set(path, file);
    noteAttributes(before, file.attributes);
    return false;
  });

  return { files, others, restated, omitted, unchanged, unchecked, whole, contentNames: names };
}
