// What is known of each part of one copy of a set. A check of a part holds only while its file stays as it was.
import { join } from 'node:path';
import type { ShownSet } from '../contract/sets.js';
import { possibleParts, setFolderOf } from '../engine/archive/set/places.js';
import type { ArchiveInfo, PartVerdict, SetInfo } from '../engine/index.js';
import type { EntryOutline } from '../engine/inspect/outline.js';
import { applyChecks, checksOf, commitKey, type Copy, fileStampOf } from './copies.js';

/** Of the files in a set's folder that may be parts. Empty for an ordinary archive. */
export type PartStamps = Record<string, string>;

function partNamesIn(folder: string): string[] {
  try {
    return possibleParts(folder);
  } catch {
    return [];
  }
}

export async function partStampsOf(archive: string): Promise<PartStamps> {
  const folder = setFolderOf(archive);
  if (folder === undefined) return {};
  const names = partNamesIn(folder);
  const stamps = await Promise.all(names.map((name) => fileStampOf(join(folder, name))));
  return Object.fromEntries(names.flatMap((name, at) => (stamps[at] ? [[name, stamps[at]]] : [])));
}

export function partChecksOf(
  found: Pick<PartVerdict, 'name' | 'status'>[],
  stamps: PartStamps,
): Copy['parts'] {
  return Object.fromEntries(
    found.map(({ name, status }) => [name, { status, stamp: stamps[name] ?? null }]),
  );
}

/** Those that a job has just written, and so has read back. */
export function newPartsOf(
  { set }: ArchiveInfo,
  before: ArchiveInfo | undefined,
  stamps: PartStamps,
): Copy['parts'] {
  const old = new Set(before?.set?.parts.map(({ digest }) => digest));
  const written = set?.parts.filter(({ digest }) => !old.has(digest)) ?? [];
  return partChecksOf(
    written.map(({ name }) => ({ name, status: 'whole' })),
    stamps,
  );
}

function lapsedParts({ parts }: Copy, stamps: PartStamps): string[] {
  return Object.keys(parts).filter((name) => parts[name]?.stamp !== (stamps[name] ?? null));
}

/** The copy without what it says of some parts, and so without its word on the set as a whole. */
export function withoutParts(copy: Copy, names: string[]): Copy {
  if (names.length === 0) return copy;
  const gone = new Set<string | undefined>(names);
  return {
    ...copy,
    damage: copy.damage.filter(({ part }) => !gone.has(part)),
    protection: null,
    commits: {},
    parts: Object.fromEntries(Object.entries(copy.parts).filter(([name]) => !gone.has(name))),
  };
}

/** What still holds of a copy, now that its parts have these stamps. */
export function stillKnown(copy: Copy, stamps: PartStamps): Copy {
  return withoutParts(copy, lapsedParts(copy, stamps));
}

/** The same, with the checks of one commit's other files. It gives the entries their checks. */
export function applyWhatHolds(
  copy: Copy,
  info: ArchiveInfo,
  entries: EntryOutline[],
  stamps: PartStamps,
): Copy {
  const checks = copy.commits[commitKey(info)];
  if (checks) applyChecks(entries, checks);
  const known = stillKnown(copy, stamps);
  if (known === copy) return copy;
  const hasLapsed = (name: string): boolean => !known.parts[name];
  for (const entry of entries) {
    if (entry.type !== 'file' || !entry.parts.some(hasLapsed)) continue;
    if (entry.check === 'damaged') entry.warnings = [];
    entry.check = 'unchecked';
  }
  return checks
    ? { ...known, commits: { [commitKey(info)]: checksOf(entries, checks.time) } }
    : known;
}

export function shownSet(
  { id, partSize, parts }: SetInfo,
  copy: Copy,
  stamps: PartStamps,
): ShownSet {
  const shown = parts.map(({ name, commit, bytes, files }) => {
    const present = name in stamps;
    const status = copy.parts[name]?.status ?? (present ? 'unchecked' : 'absent');
    return { name, commit, bytes, files, present, status } as const;
  });
  return { id, partSize, parts: shown };
}
