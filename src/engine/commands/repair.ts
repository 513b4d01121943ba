import { Archive, storedArchiveIn, withArchiveFile } from '../archive/archive.js';
import { ArchiveFile } from '../archive/archive-file.js';
import { auditCommit } from '../archive/audit.js';
import { newestSlot } from '../archive/header.js';
import { KEY_OPTIONS } from '../archive/keys/key-options.js';
import { possibleEnd, readHeader } from '../archive/last-commit.js';
import type { Cover } from '../archive/parity/cover.js';
import { findCovers } from '../archive/parity/find-covers.js';
import type { Patch } from '../archive/parity/group.js';
import { mendCover } from '../archive/parity/mend.js';
import { rebuildStructure } from '../archive/parity/rebuild.js';
import { refuseIndex } from '../archive/set/guards.js';
import { newDestination } from '../archive/writing/destination.js';
import { ColdframeError, damage, orDamage } from '../base/errors.js';
import { switchOption, type OptionsOf } from '../base/option.js';
import { counted } from '../base/wording.js';
import { JOB_OPTIONS, type WriteOptions } from '../options.js';
import { coverEncoder } from '../pipeline/check/encode-cover.js';
import { claimOf } from '../pipeline/commit/unfinished-job.js';
import { UNCONFIRMED, writingTo, type Writing } from '../pipeline/commit/write-commit.js';
import { runJob, type Job } from '../pipeline/job.js';
import type { RepairReport } from '../reports.js';
import { confirmed, diskStorage, type StorageFile } from '../store/storage.js';
import { accessOfCopy, refuseToOverwrite } from './copy-place.js';
import { verifyStored } from './verify/stored-only.js';
import { verifyWith } from './verify/verify.js';

const COPY_BYTES = 1024 * 1024;

export const REPAIR_OPTIONS = {
  ...JOB_OPTIONS,
  ...KEY_OPTIONS,
  passphraseFile: {
    ...KEY_OPTIONS.passphraseFile,
    help: 'mending needs no key; with one, every file is decoded too',
  },
  /** Replace an existing archive. */
  force: switchOption({ flag: '--force', help: 'replace an existing archive' }),
};
export type RepairOptions = WriteOptions & OptionsOf<typeof REPAIR_OPTIONS>;

interface Source {
  path: string;
  file: ArchiveFile;
  covers: Cover[];
}

/** Changes a file only where it differs, and counts those bytes. */
class Patcher {
  changedBytes = 0;

  readonly stored: ArchiveFile;

  constructor(private readonly file: StorageFile) {
    this.stored = new ArchiveFile(file.store, true);
  }

  readonly apply = ({ offset, bytes }: Patch): void => {
    const stored = this.stored.read(offset, bytes.length);
    if (stored.equals(bytes)) return;
    for (let at = 0; at < bytes.length; at++) if (bytes[at] !== stored[at]) this.changedBytes++;
    this.file.write(bytes, offset);
  };
}

/** The copy has every byte where it was written, and zeros for those that are lost. */
async function copy(
  source: ArchiveFile,
  length: number,
  target: StorageFile,
  job: Job,
): Promise<void> {
  const buffer = Buffer.allocUnsafe(COPY_BYTES);
  job.begin('repairing', length);
  for (let offset = 0; offset < length; offset += COPY_BYTES) {
    const part = buffer.subarray(0, Math.min(COPY_BYTES, length - offset));
    source.fill(part, offset);
    target.write(part, offset);
    await job.advance(part.length);
  }
}

/** Covers overlap, so what one mends may let another succeed on a second try. */
async function mendAll(covers: Cover[], patcher: Patcher, job: Job): Promise<void> {
  for (let left = covers; left.length > 0;) {
    const before = patcher.changedBytes;
    const unfinished: Cover[] = [];
    job.begin(
      'repairing',
      left.reduce((sum, { from, to }) => sum + to - from, 0),
    );
    for (const cover of left) {
      const outcome = await mendCover(patcher.stored, cover, patcher.apply, (n) => job.advance(n));
      if (!outcome.complete) unfinished.push(cover);
    }
    left = patcher.changedBytes > before && unfinished.length < left.length ? unfinished : [];
  }
}

/** What the damaged archive's header could not tell, of the commit that the copy ends with. */
function headerWarnings({ file }: Source, commit: number, droppedBytes: number): string[] {
  const header = readHeader(file);
  if (droppedBytes > 0) {
    return [
      `The header no longer said where the archive ends, and ${counted(droppedBytes, 'byte')} after commit ${commit} were left out. They may be an unfinished job, or a later commit that is lost.`,
    ];
  }
  // That is the slot in which a later commit would have been named.
  if (!header.slots[(commit + 1) % header.slots.length]) {
    return [
      `The header no longer said which commit is the last. Commit ${commit} is the last in the file.`,
    ];
  }
  const isAdopted = !header.slots.includes(undefined) && (newestSlot(header)?.commit ?? 0) < commit;
  return isAdopted
    ? [`The header did not name commit ${commit}, which is whole. The copy has it.`]
    : [];
}

/** An interrupted job may have got as far as its commit's record. That commit is kept if it is whole. */
async function endToCopy({ path, file }: Source, job: Job): Promise<number> {
  const end = possibleEnd(file);
  for (const commit of file.search().commits.filter(({ root }) => root.start === end)) {
    const { recordEnd } = commit;
    const archive = new Archive(path, file, { commit, length: recordEnd, damage: [] });
    const faults = await auditCommit(archive, commit, () => job.advance());
    if (faults.every(({ offset }) => offset >= recordEnd)) return recordEnd;
  }
  return end;
}

async function repairInto(writing: Writing, source: Source): Promise<RepairReport> {
  const { job, destination } = writing;
  const { workingPath, warnings } = destination;
  const file = destination.open();
  const copiedBytes = Math.min(source.file.size, await endToCopy(source, job));
  await copy(source.file, copiedBytes, file, job);
  file.finish(copiedBytes);
  const patcher = new Patcher(file);
  await mendAll(source.covers, patcher, job);
  // What follows only makes spare parts whole, so it alone would restore no more files.
  const dataMended = patcher.changedBytes > 0 || source.file.hasMovedCells;

  const beyondMending = `${source.path} is damaged beyond what can be mended`;
  const archive = orDamage(() => storedArchiveIn(patcher.stored, workingPath));
  if (archive instanceof ColdframeError)
    throw damage(`${beyondMending}: its catalog is lost.`, archive);
  const rebuild = (found: Archive): Promise<void> => {
    job.begin('repairing', found.last.length * (source.covers.length > 0 ? 2 : 1));
    const encodeCover = coverEncoder(file.store, job);
    return rebuildStructure(found, encodeCover, patcher.apply, (bytes) => job.advance(bytes));
  };
  await rebuild(archive);
  // A damaged frame may have hidden the start of a commit that the header does not name.
  const reopened = orDamage(() => storedArchiveIn(new ArchiveFile(file.store, true), workingPath));
  if (reopened instanceof Archive && reopened.last.commit.number > archive.last.commit.number)
    await rebuild(reopened);

  const { size } = patcher.stored;
  writing.length = Math.min(size, possibleEnd(new ArchiveFile(file.store, true)));
  const droppedBytes = size - writing.length;
  if (droppedBytes > 0) file.truncate(writing.length);
  if (!(await confirmed(file.sync()))) warnings.push(UNCONFIRMED);

  const { keys } = archive.last.commit.root;
  const isLocked = keys && !job.keyring.tryUnlock(keys);
  if (isLocked && job.keyring.isGiven) {
    warnings.push('The key that was given does not open the archive, so no file was decoded.');
  }
  const report = await (isLocked ? verifyStored : verifyWith)(workingPath, {}, job);
  if (!report.ok && !dataMended) {
    throw damage(`${beyondMending}. The files that are untouched can still be restored.`);
  }
  warnings.push(...headerWarnings(source, report.commit, droppedBytes));
  const unfinishedBytes = source.file.size - copiedBytes;
  // After a commit that was adopted come only its repair data, which is made afresh, and its job's record.
  if (unfinishedBytes > 0 && copiedBytes <= possibleEnd(source.file)) {
    warnings.push(
      `${counted(unfinishedBytes, 'byte')} that follow the last commit hold no whole one, and were not copied.`,
    );
  }
  return {
    ...report,
    archive: destination.path,
    source: source.path,
    mendedBytes: patcher.changedBytes,
    shifts: source.file.search().shifts.length,
    droppedBytes,
    mendedParts: [],
    linkedParts: 0,
    warnings,
    elapsedMs: job.elapsedMs,
  };
}

/**
 * Writes a mended copy of an archive, and verifies the copy. If only part of the damage can be
 * mended, the copy is kept all the same, and the report is not `ok`.
 */
export function repair(
  archive: string,
  output: string,
  options: RepairOptions = {},
): Promise<RepairReport> {
  return runJob(REPAIR_OPTIONS, options, (job) =>
    withArchiveFile(archive, async (file) => {
      refuseToOverwrite(file.store, output, 'the damaged archive, which repair');
      const opened = orDamage(() => storedArchiveIn(file, archive));
      if (opened instanceof Archive) refuseIndex(opened);
      if (opened instanceof Archive && !opened.last.commit.isEncrypted)
        job.keyring.requireNoKeyFor(archive);
      job.begin('checking', file.size);
      const covers = await findCovers(file, (bytes) => job.advance(bytes));
      if (opened instanceof ColdframeError && covers.length === 0) {
        throw damage(`${opened.message} No repair data was found.`, opened);
      }
      const { storage = diskStorage, force } = options;
      const destination = newDestination(storage, output, {
        ...claimOf('repair', [], { force }),
        access: accessOfCopy(file.store),
        force,
      });
      const source = { path: archive, file, covers };
      return writingTo(destination, job, (writing) => repairInto(writing, source), false);
    }),
  );
}
