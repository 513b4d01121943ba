import { Archive } from '../../archive/archive.js';
import { ArchiveFile } from '../../archive/archive-file.js';
import { auditCommit } from '../../archive/audit.js';
import { possibleEnd } from '../../archive/last-commit.js';
import { storedArchiveIn } from '../../archive/open-archive.js';
import type { Cover } from '../../archive/parity/cover.js';
import type { Patch } from '../../archive/parity/group.js';
import { mendCover } from '../../archive/parity/mend.js';
import { rebuildStructure } from '../../archive/parity/rebuild.js';
import { ColdframeError, damage, orDamage } from '../../base/errors.js';
import { coverEncoder } from '../../pipeline/check/encode-cover.js';
import { UNCONFIRMED, type Writing } from '../../pipeline/commit/write-commit.js';
import type { Job } from '../../pipeline/job.js';
import type { RepairReport } from '../../reports.js';
import { confirmed, type StorageFile } from '../../store/storage.js';

const COPY_BYTES = 1024 * 1024;

export interface Mended extends Pick<RepairReport, 'mendedBytes' | 'shifts' | 'droppedBytes'> {
  /** Whether more was mended than what an archive holds twice. */
  dataMended: boolean;
  copiedBytes: number;
}

export const beyondMending = (path: string): string =>
  `${path} is damaged beyond what can be mended`;

export interface Source {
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
export async function copyBytes(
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

/** Writes a copy with all that can be mended, and does not verify it. */
export async function mendInto(writing: Writing, source: Source): Promise<Mended> {
  const { job, destination } = writing;
  const { workingPath, warnings } = destination;
  const file = destination.open();
  const copiedBytes = Math.min(source.file.size, await endToCopy(source, job));
  await copyBytes(source.file, copiedBytes, file, job);
  file.finish(copiedBytes);
  const patcher = new Patcher(file);
  await mendAll(source.covers, patcher, job);
  // What follows only makes spare parts whole, so it alone would restore no more files.
  const dataMended = patcher.changedBytes > 0 || source.file.hasMovedCells;

  const archive = orDamage(() => storedArchiveIn(patcher.stored, workingPath));
  if (archive instanceof ColdframeError)
    throw damage(`${beyondMending(source.path)}: its catalog is lost.`, archive);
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

  return {
    ...{ dataMended, copiedBytes, droppedBytes },
    mendedBytes: patcher.changedBytes,
    shifts: source.file.search().shifts.length,
  };
}
