import { copyFileSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import { PageSpool } from '../../archive/catalog/page-spool.js';
import type { Encryption } from '../../archive/keys/encryption.js';
import { INDEX_NAME, type SetRecord } from '../../archive/set/records.js';
import { indexDigestIn, type WorkFolder } from '../../archive/set/work-folder.js';
import { draftDestination } from '../../archive/writing/new-destination.js';
import { ColdframeError } from '../../base/errors.js';
import { onDisk, pathText } from '../../base/path-text.js';
import { LIMITS } from '../../frames/limits.js';
import { accessTo, inheritAccess, type Access, type Guard } from '../../store/access.js';
import { confirmed } from '../../store/storage.js';
import { merged } from '../commit/intake.js';
import { claimOf } from '../commit/unfinished-job.js';
import { writingTo, type NewCommit, type Writing } from '../commit/write-commit.js';
import type { Job } from '../job.js';
import { mergedEntries, runsOfParts, type OnLoss } from './index-entries.js';
import type { PartSummary } from './part-summary.js';

export type IndexCommit = NewCommit & { set: SetRecord };

/** The index lists every name, so it is no more widely readable than any part. */
export function accessToIndex(parts: PartSummary[], ...more: Guard[]): Access {
  return accessTo([...parts.map(({ guard }) => guard), ...more]);
}

export function requireFewParts(count: number): void {
  if (count > LIMITS.parts)
    throw new ColdframeError('failed', `A set has at most ${LIMITS.parts} parts.`);
}

/**
 * What the parts of one commit, in their order, make of the index before it. Nothing else goes into
 * it, so an index that is rebuilt from the parts is the same.
 */
export function commitOfParts(
  parts: PartSummary[],
  before: Archive | undefined,
  job: Job,
  onLoss?: OnLoss,
): IndexCommit {
  const { record, time, sources } = parts[0] as PartSummary;
  const earlier = before?.set?.parts ?? [];
  requireFewParts(earlier.length + parts.length);
  const highest = earlier.reduce((most, { number }) => Math.max(most, number), 0);
  const numbered = parts.map((part, at) => ({ ...part, number: highest + 1 + at }));
  const cleared = new Set(parts.flatMap((part) => part.record.cleared.map(pathText)));
  const stillOmitted = before?.catalog.omitted.filter(({ path }) => !cleared.has(path)) ?? [];
  return {
    entries: mergedEntries(runsOfParts(numbered, job.keyring, before?.catalog, onLoss)),
    omitted: merged(
      stillOmitted,
      parts.flatMap(({ omitted }) => omitted),
    ),
    ...(record.share === 1 && record.place === 1 && { sources }),
    time,
    // They differ where one was away during a `protect`.
    parityPercent: parts.reduce((least, { parity }) => Math.min(least, parity), Infinity),
    set: {
      id: record.set,
      job: record.job,
      partSize: record.partSize,
      parts: [...earlier, ...numbered.map(({ row, number }) => ({ number, ...row }))],
    },
  };
}

/** Writes one commit of an index, reads it back, and makes it count. Its pages wait on disk, not in memory. */
export async function commitToIndex(
  commit: IndexCommit,
  writing: Writing,
  work: WorkFolder,
  before?: Archive,
  access?: Access,
): Promise<Archive> {
  const spool = new PageSpool(work.draftOf('pages'));
  try {
    return await writing.begin(before, access).complete({ ...commit, keepPage: spool.keep });
  } finally {
    spool.close();
  }
}

/** An index that is appended to must have no other name: a snapshot of the folder would lack the new parts. */
export async function unshareIndex(work: WorkFolder): Promise<string[]> {
  const { storage, folder } = work;
  const [path, draft] = [join(folder, INDEX_NAME), work.draftOf(INDEX_NAME)];
  const stats = lstatSync(onDisk(path), { bigint: true });
  if (stats.nlink <= 1n) return [];
  copyFileSync(onDisk(path), onDisk(draft));
  const copy = storage.open(draft);
  const warnings = inheritAccess(copy.store, path, stats);
  await confirmed(copy.sync()).finally(() => copy.close());
  storage.rename(draft, path);
  await confirmed(storage.syncFolder(folder));
  return warnings;
}

export interface NewIndex {
  /** Of the job. */
  id: string;
  access: Access;
  encryption?: Encryption;
  /** The parts that are to go once it is in place. */
  retired?: string[];
  write(writing: Writing): Promise<Archive>;
}

/** Writes a whole index in the work folder, and renames it into place. That one step changes the set. */
export async function installIndex(work: WorkFolder, index: NewIndex, job: Job): Promise<string[]> {
  const { storage, folder } = work;
  const { id, access, encryption, retired } = index;
  const draft = work.draftOf(INDEX_NAME);
  const destination = draftDestination(storage, draft, { ...claimOf('index'), access, encryption });
  const write = async (writing: Writing): Promise<string> => (await index.write(writing)).digest;
  const after = await writingTo(destination, job, write, false);
  if (retired) await work.stake({ id, before: indexDigestIn(folder), after, retired });
  storage.rename(draft, join(folder, INDEX_NAME));
  await confirmed(storage.syncFolder(folder));
  return destination.warnings;
}
