// The commit that the window shows, joined with what the app knows of it.
import type { Selection } from '../contract/requests.js';
import type { Keyring } from '../engine/archive/keys/keyring.js';
import { byPath } from '../engine/base/path-text.js';
import { countLeading } from '../engine/base/ranges.js';
import { type ArchiveInfo, type FileReport, info, list, type Omission } from '../engine/index.js';
import { type EntryOutline, reportsAt } from '../engine/inspect/outline.js';
import { needsAbsentPart } from './absent-parts.js';
import { type CommitChecks, commitKey, type Copy, isDamaged } from './copies.js';
import type { ChangedOriginal, JobRecord } from './job-record.js';
import { applyNotes, explained } from './notes.js';
import { applyWhatHolds, type PartStamps } from './parts.js';
import { Table } from './table.js';

/** One commit's catalog, and what this app's jobs know of it. */
export interface Listed {
  info: ArchiveInfo;
  /** Files, links and folders, in order of path. */
  entries: EntryOutline[];
  record: JobRecord;
  /** Names the copy that was read. */
  stamp: string;
}

export interface OpenArchive extends Listed {
  /** As the parts were when it was opened. `copy` and the entries have only the checks that held then. */
  partStamps: PartStamps;
  copy: Copy;
  keyring: Keyring;
  /** Built when it is first asked for. */
  table(): Promise<Table>;
}

/** The archive's other commits, as far as they can still be read. */
export async function* otherCommits(
  { archive, commit, commits }: ArchiveInfo,
  keyring: Keyring,
): AsyncGenerator<ArchiveInfo> {
  for (const { number } of commits) {
    const other =
      number !== commit && (await info(archive, { commit: number, keyring }).catch(() => null));
    if (other) yield other;
  }
}

export function isLastCommit({ commit, commits }: ArchiveInfo): boolean {
  return commit === commits.at(-1)?.number;
}

/** Only the last commit offers Remove, so it shows every name that the archive holds. */
async function omittedEarlier(listed: ArchiveInfo, keyring: Keyring): Promise<Omission[]> {
  if (!isLastCommit(listed)) return [];
  const names = new Map<string, Omission>();
  for await (const { omitted } of otherCommits(listed, keyring)) {
    for (const omission of omitted) names.set(omission.path, omission);
  }
  return [...names.values()];
}

export function isKnownDamaged({ info, copy }: OpenArchive): boolean {
  return info.damage.length > 0 || isDamaged(copy);
}

/** Of a file that the archive itself records as outdated, that is what is shown. */
export function changedIn({ omitted }: ArchiveInfo, { changed }: JobRecord): ChangedOriginal[] {
  if (changed.length === 0) return [];
  const outdated = new Set(omitted.filter(({ missing }) => missing).map(({ path }) => path));
  return changed.filter(({ path }) => !outdated.has(path));
}

/** The checks that this copy has earned at this commit. */
export function checksIn({ info, copy }: OpenArchive): CommitChecks | undefined {
  return copy.commits[commitKey(info)];
}

/** An entry's whole report, with what this app knows of it. */
function completed(
  { entries, record }: OpenArchive,
  index: number,
  report: FileReport,
): FileReport {
  const { encodeMs, recoveryMs, check, warnings } = entries[index] as EntryOutline;
  const known = { ...report, encodeMs, recoveryMs, check, warnings };
  return explained(known, record.notes, index, entries.length);
}

/** The whole reports of some entries, or of all. They are read from the file, which must not have changed. */
export async function reportsOf(open: OpenArchive, paths?: string[]): Promise<FileReport[]> {
  const { archive, commit } = open.info;
  const { keyring } = open;
  const reports = paths
    ? await reportsAt(archive, paths, { commit, keyring })
    : (await list(archive, { commit, keyring })).entries;
  const { entries } = open;
  return reports.map((report, at) => {
    const index = paths ? countLeading(entries, (entry) => byPath(entry, report) < 0) : at;
    // Damage since it was opened may have taken entries from the catalog.
    return entries[index]?.path === report.path ? completed(open, index, report) : report;
  });
}

/** With no selection, all. */
export async function entriesOf(
  open: OpenArchive,
  selection?: Selection,
): Promise<(EntryOutline | null)[]> {
  return selection ? (await open.table()).entriesIn(selection) : open.entries;
}

export function assemble(
  { info, entries, record, stamp }: Listed,
  recorded: Copy,
  partStamps: PartStamps,
  keyring: Keyring,
): OpenArchive {
  applyNotes(entries, record.notes);
  const copy = applyWhatHolds(recorded, info, entries, partStamps);
  const build = async (): Promise<Table> =>
    new Table({
      entries,
      omitted: [...info.omitted, ...record.lateOmissions],
      omittedEarlier: await omittedEarlier(info, keyring),
      changed: changedIn(info, record).map(({ path }) => path),
      isAbsent: info.set ? (entry) => needsAbsentPart(entry, partStamps) : undefined,
    });
  let table: Promise<Table> | undefined;
  const known = { info, entries, record, stamp, partStamps, copy, keyring };
  return { ...known, table: () => (table ??= build()) };
}
