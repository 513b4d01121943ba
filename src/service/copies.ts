// What is known of one copy of an archive. Another copy, though of the same bytes, has earned none of it.
import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { KnownProtection } from '../contract/archive.js';
import { isPartName } from '../engine/archive/set/places.js';
import { INDEX_NAME } from '../engine/archive/set/records.js';
import type { ArchiveInfo, Check, Damage, FileReport, PartStatus } from '../engine/index.js';
import type { EntryOutline } from '../engine/inspect/outline.js';
import { exists } from '../engine/store/disk.js';
import { placeOf } from './nested-sources.js';

/** What jobs found of one commit's entries, in the catalog's order. */
export interface CommitChecks {
  time: string;
  runs: [check: Check, entries: number][];
  /** What is wrong with each damaged entry, by its index. */
  faults: [index: number, warnings: string[]][];
}

export interface Copy {
  /** Damage is the file's, whichever commit it was found from. */
  damage: Damage[];
  uncommittedBytes: number;
  /** As the last job to work it out found it. */
  protection: KnownProtection | null;
  /** A read has met damage, and no verification has followed. */
  doubted: boolean;
  /** By `commitKey`. */
  commits: Record<string, CommitChecks>;
  /** Of a set, by name: what a job found of each part, and its file's stamp then, if it had a file. */
  parts: Record<string, { status: PartStatus; stamp: string | null }>;
}

export function unknownCopy(): Copy {
  return {
    damage: [],
    uncommittedBytes: 0,
    protection: null,
    doubted: false,
    commits: {},
    parts: {},
  };
}

/** A copy that is brought back from a backup may have the same time, and reuse the inode. */
function marksOf(stats: Stats | null): unknown[] {
  return [stats?.size, stats?.mtimeMs, stats?.ino, stats?.birthtimeMs];
}

const statsOf = (path: string): Promise<Stats | null> => stat(path).catch(() => null);

/** Where a copy really lies. A part that is opened alone belongs to the set around it. */
export function placeOfWhole(archive: string): string {
  const place = placeOf(archive);
  const isInSet = isPartName(basename(place)) && exists(join(dirname(place), INDEX_NAME));
  return isInSet ? placeOf(dirname(place)) : place;
}

/** Names a copy, through whatever link. It changes whenever the file on disk, or a set's index, is another or has been written to. */
export async function stampOf(archive: string): Promise<string> {
  const stats = await statsOf(archive);
  const ofFile = stats?.isDirectory() ? await statsOf(join(archive, INDEX_NAME)) : stats;
  return JSON.stringify([placeOf(archive), ...marksOf(ofFile)]);
}

export async function fileStampOf(path: string): Promise<string | null> {
  const stats = await statsOf(path);
  return stats && marksOf(stats).join();
}

/** A commit whose record is damaged has no digest. */
export function commitKey({ digest, commit }: ArchiveInfo): string {
  return digest || `commit ${commit}`;
}

export function checksOf(
  entries: (Pick<FileReport, 'check' | 'warnings'> | undefined)[],
  time = new Date().toISOString(),
): CommitChecks {
  const checks: CommitChecks = { time, runs: [], faults: [] };
  entries.forEach((entry, index) => {
    const check = entry?.check ?? 'unchecked';
    const run = checks.runs.at(-1);
    if (run?.[0] === check) run[1]++;
    else checks.runs.push([check, 1]);
    if (entry?.check === 'damaged') checks.faults.push([index, entry.warnings]);
  });
  return checks;
}

/** Does nothing if damage has since taken entries from the catalog, and so moved the rest. */
export function applyChecks(entries: EntryOutline[], { runs, faults }: CommitChecks): void {
  if (runs.reduce((sum, [, count]) => sum + count, 0) !== entries.length) return;
  let index = 0;
  for (const [check, count] of runs) {
    for (const end = index + count; index < end; index++) {
      (entries[index] as EntryOutline).check = check;
    }
  }
  for (const [at, warnings] of faults) (entries[at] as EntryOutline).warnings = warnings;
}

function hasFaults({ faults }: CommitChecks): boolean {
  return faults.length > 0;
}

export function isDamaged({ damage, commits }: Copy): boolean {
  return damage.length > 0 || Object.values(commits).some(hasFaults);
}

function commitsWhere(copy: Copy, passes: (checks: CommitChecks) => boolean): Copy['commits'] {
  return Object.fromEntries(Object.entries(copy.commits).filter(([, checks]) => passes(checks)));
}

/** The damage that a verification found, without its word for the other files and parts. */
export function onlyDamageOf(copy: Copy): Copy {
  const commits = Object.entries(commitsWhere(copy, hasFaults)).map(([key, checks]) => {
    const runs = checks.runs.map(([check, count]): CommitChecks['runs'][number] => [
      check === 'damaged' ? check : 'unchecked',
      count,
    ]);
    return [key, { ...checks, runs }] as const;
  });
  const parts = Object.entries(copy.parts).filter(([, { status }]) => status !== 'whole');
  return { ...copy, commits: Object.fromEntries(commits), parts: Object.fromEntries(parts) };
}

/** After a verification, which reads the whole file but decodes the files of one commit only. */
export function verified(
  before: Copy,
  found: Pick<Copy, 'damage' | 'uncommittedBytes' | 'protection' | 'parts'>,
  key: string,
  checks: CommitChecks,
): Copy {
  const { damage, uncommittedBytes, protection, parts } = found;
  // Damage takes back the other commits' good checks. Once it is gone, so is what it cost them.
  const others =
    damage.length > 0 || hasFaults(checks)
      ? commitsWhere(before, hasFaults)
      : commitsWhere(before, (other) => before.damage.length === 0 || !hasFaults(other));
  const commits = { ...others, [key]: checks };
  return {
    damage,
    uncommittedBytes,
    protection,
    doubted: false,
    commits,
    parts: { ...before.parts, ...parts },
  };
}
