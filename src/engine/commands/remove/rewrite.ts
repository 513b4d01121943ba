// Writes an archive again, commit by commit, and puts the new one in its place.
import { accessSync, constants } from 'node:fs';
import type { Archive } from '../../archive/archive.js';
import type { Catalog } from '../../archive/catalog/catalog.js';
import { isFile, outsideSet, type Entry } from '../../archive/catalog/entry.js';
import type { Encryption } from '../../archive/keys/encryption.js';
import { openArchive } from '../../archive/open-archive.js';
import { parityKept } from '../../archive/parity/protection.js';
import { requireStandalone } from '../../archive/set/guards.js';
import type { CommitContents } from '../../archive/writing/commit-writer.js';
import { leftoverAfter } from '../../archive/writing/leftover.js';
import { newDestination } from '../../archive/writing/new-destination.js';
import { attempt, damage, isDamage } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { auditOnPool } from '../../pipeline/check/audit-frames.js';
import { claimOf } from '../../pipeline/commit/unfinished-job.js';
import { requireResolved, writingTo, type Writing } from '../../pipeline/commit/write-commit.js';
import type { Job } from '../../pipeline/job.js';
import { recoverFiles } from '../../pipeline/restore/recover.js';
import { totalBytes } from '../../pipeline/restore/recovery.js';
import type { ArchiveInfo } from '../../reports.js';
import { PRIVATE, inheritAccess } from '../../store/access.js';
import { realPath } from '../../store/disk.js';
import { WriterLocks } from '../../store/lock.js';
import { diskStorage, type Storage } from '../../store/storage.js';
import { planRemoval, type RemovalPlan } from './removal-plan.js';
import { Transplant } from './transplant.js';

/** Checks every byte of the new archive and every version of every file, before the old one is given up. */
export async function verifyAllVersions(
  archive: Archive,
  changes: Entry[][],
  job: Job,
): Promise<void> {
  const files = changes.flat().filter(isFile);
  job.begin('verifying', archive.last.length + totalBytes(files), files.length);
  const [fault] = await auditOnPool(archive, job);
  if (fault) throw damage(fault.what);
  for (const [index, entries] of changes.entries()) {
    await requireResolved(archive.at(index + 1), entries, job);
  }
  await recoverFiles(archive, files, job, {
    done({ entry, damage: fault }) {
      if (fault) throw damage(`${entry.path} did not come back: ${fault.message}`);
    },
  });
}

/** Writes what the plan keeps, so that earlier versions keep their numbers. */
export async function replay(
  old: Archive,
  plan: RemovalPlan,
  writing: Writing,
  notesOf: (catalog: Catalog) => Pick<CommitContents, 'omitted' | 'sources'>,
): Promise<ArchiveInfo> {
  const { job } = writing;
  const transplant = new Transplant(plan, job);
  const changes: Entry[][] = [];
  let written: Archive | undefined;
  job.pool.expect(old.catalog.totals.originalBytes);
  try {
    for (const [index, kept] of plan.kept.entries()) {
      const from = old.at(index + 1);
      const pending = writing.begin(written);
      const entries = await transplant.move(from, kept.map(outsideSet), pending.writer);
      changes.push(entries);
      const { time, requires } = from.catalog.commit.root;
      const commit = { entries, ...notesOf(from.catalog), requires, time };
      // The last commit's repair data covers them all.
      written = await (changes.length < plan.kept.length
        ? pending.append({ ...commit, parityPercent: 0 })
        : pending.complete({ ...commit, parityPercent: parityKept(old) }));
    }
  } finally {
    await transplant.close();
  }
  const archive = written as Archive;
  await verifyAllVersions(archive, changes, job);
  return archive.info();
}

/** Copies every commit, with the destination's keys. Nothing is coded again. */
export async function replayAll(old: Archive, writing: Writing): Promise<ArchiveInfo> {
  const plan = {
    ...(await planRemoval(old, () => false, writing.job)),
    tainted: new Set<number>(),
  };
  old.requireSound();
  return replay(old, plan, writing, ({ omitted, sources }) => ({ omitted, sources }));
}

/** `outcome` completes "ARCHIVE is damaged, so". */
export async function blamingDamageOn<T>(
  old: Archive,
  outcome: string,
  work: Promise<T>,
): Promise<T> {
  return work.catch((error: unknown) => {
    throw isDamage(error)
      ? damage(`${old.path} is damaged, so ${outcome}: ${error.message}.`, error)
      : error;
  });
}

interface Replacement {
  command: string;
  encryption?: Encryption;
  storage?: Storage;
  /** Completes "The archive had other names (hard links), and they". */
  otherNames: string;
  write(writing: Writing): Promise<ArchiveInfo>;
}

export type Replace = (replacement: Replacement) => Promise<ArchiveInfo & { warnings: string[] }>;

/** Opens an archive that `use` may replace. Unless it only looks, no other job can write meanwhile. */
export async function withReplaceable<T>(
  path: string,
  job: Job,
  onlyLooks: boolean,
  use: (old: Archive, replace: Replace) => Promise<T>,
): Promise<T> {
  const { keyring } = job;
  const locks = new WriterLocks();
  let open: Archive | undefined;
  const letGo = (): void => {
    open?.close();
    open = undefined;
    locks.release();
  };
  try {
    if (!onlyLooks) {
      attempt(`write ${path}`, () => {
        // The swap itself would not heed a read-only file.
        accessSync(onDisk(path), constants.W_OK);
        locks.take(path);
      });
    }
    const old = (open = openArchive(path, { keyring }));
    requireStandalone(old, 'replace');
    return await use(old, async ({ command, encryption, storage, otherNames, write }) => {
      const claim = claimOf(command, [], { keyring });
      // The new archive would lack what an interrupted `add` has saved.
      claim.keeps(leftoverAfter(old.stored, old.last.length), path, []);
      // Through a link, the swap would replace the link and leave the data.
      const destination = newDestination(storage ?? diskStorage, realPath(path), {
        ...claim,
        access: PRIVATE,
        encryption,
        letGo,
      });
      const stats = old.store.stats();
      const { warnings } = destination;
      if (stats.nlink > 1) {
        warnings.push(`The archive had other names (hard links), and they ${otherNames}.`);
      }
      const writeLikeOld = async (writing: Writing): Promise<ArchiveInfo> => {
        const info = await write(writing);
        if (writing.latest) warnings.push(...inheritAccess(writing.latest.store, path, stats));
        return info;
      };
      return {
        ...(await writingTo(destination, job, writeLikeOld, false)),
        archive: path,
        warnings,
      };
    });
  } finally {
    letGo();
  }
}
