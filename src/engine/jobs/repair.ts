import { closeSync, fchmodSync, fstatSync, statSync } from 'node:fs';
import { openArchive, withArchive } from '../archive/archive.js';
import { confirmed } from '../archive/commit-writer.js';
import { newDestination, type Destination } from '../archive/destination.js';
import { readStored } from '../archive/frame-reader.js';
import type { Cover } from '../archive/parity/cover.js';
import { findCovers, knownEnd, salvageHeader } from '../archive/parity/find-covers.js';
import { salvageInto, type Patch } from '../archive/parity/group.js';
import { rebuildStructure } from '../archive/parity/rebuild.js';
import { mendCover } from '../archive/parity/mend.js';
import { diskStorage, type StorageFile } from '../archive/storage.js';
import { ColdframeError, attempt, damage, isDamage } from '../errors.js';
import { openForReading } from '../layout/disk-probe.js';
import type { RepairOptions } from '../options.js';
import { onDisk } from '../path-text.js';
import type { RepairReport } from '../reports.js';
import { counted } from '../wording.js';
import { mayBeMendable } from './assess.js';
import { coverEncoder } from './cover-work.js';
import { runJob, type Job } from './job.js';
import { verify } from './verify.js';
import { UNCONFIRMED, writingTo } from './write-commit.js';

const COPY_BYTES = 1024 * 1024;
const OPEN_TO_OWNER = 0o600;

/** Changes a file only where it differs, and counts those bytes. */
class Patcher {
  changedBytes = 0;

  constructor(readonly file: StorageFile) {}

  readonly apply = ({ offset, bytes }: Patch): void => {
    const stored = readStored(this.file.descriptor, offset, bytes.length);
    if (stored.equals(bytes)) return;
    this.changedBytes += bytes.reduce((sum, byte, at) => sum + Number(byte !== stored[at]), 0);
    this.file.write(bytes, offset);
  };
}

function coversOf(path: string, descriptor: number): Cover[] {
  try {
    const archive = openArchive(path);
    try {
      return findCovers(descriptor, archive);
    } finally {
      archive.close();
    }
  } catch (error) {
    const covers = mayBeMendable(error) ? findCovers(descriptor) : [];
    if (covers.length > 0) return covers;
    throw isDamage(error) ? damage(`${error.message} No repair data was found.`, error) : error;
  }
}

function refuseToOverwrite(descriptor: number, output: string): void {
  const source = fstatSync(descriptor, { bigint: true });
  for (const path of [output, `${output}.partial`]) {
    const stats = attempt(`write ${output}`, () =>
      statSync(onDisk(path), { bigint: true, throwIfNoEntry: false }),
    );
    if (stats?.dev === source.dev && stats.ino === source.ino) {
      const message = `${path} is the damaged archive, which repair leaves alone. Choose another name.`;
      throw new ColdframeError('usage', message);
    }
  }
}

/** The copy of a private archive is private too. */
function narrowAccess(source: number, copy: number): string[] {
  const { mode } = fstatSync(copy);
  const narrowed = mode & (fstatSync(source).mode | OPEN_TO_OWNER);
  try {
    if (narrowed !== mode) fchmodSync(copy, narrowed);
    return [];
  } catch {
    return ["The new archive could not be given the old one's permissions."];
  }
}

async function copy(source: number, length: number, target: StorageFile, job: Job): Promise<void> {
  const buffer = Buffer.allocUnsafe(COPY_BYTES);
  job.begin('repairing', length);
  for (let offset = 0; offset < length; offset += COPY_BYTES) {
    const part = buffer.subarray(0, Math.min(COPY_BYTES, length - offset));
    salvageInto(source, part, offset);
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
      const { descriptor } = patcher.file;
      const outcome = await mendCover(descriptor, cover, patcher.apply, (n) => job.advance(n));
      if (!outcome.complete) unfinished.push(cover);
    }
    left = patcher.changedBytes > before && unfinished.length < left.length ? unfinished : [];
  }
}

async function repairInto(
  destination: Destination,
  source: { path: string; descriptor: number; covers: Cover[] },
  job: Job,
): Promise<RepairReport> {
  const { file, workingPath, warnings } = destination;
  warnings.push(...narrowAccess(source.descriptor, file.descriptor));
  const header = salvageHeader(source.descriptor);
  const copiedBytes = Math.min(fstatSync(source.descriptor).size, knownEnd(header));
  await copy(source.descriptor, copiedBytes, file, job);
  const patcher = new Patcher(file);
  await mendAll(source.covers, patcher, job);
  // What follows only makes spare parts whole, so it alone would restore no more files.
  const dataMended = patcher.changedBytes > 0;

  const beyondMending = `${source.path} is damaged beyond what can be mended`;
  await withArchive(workingPath, {}, (archive) => {
    job.begin('repairing', archive.last.length * (source.covers.length > 0 ? 2 : 1));
    const encodeCover = coverEncoder(archive.descriptor, job);
    return rebuildStructure(archive, encodeCover, patcher.apply, (bytes) => job.advance(bytes));
  }).catch((error: unknown) => {
    throw mayBeMendable(error) ? damage(`${beyondMending}: its catalog is lost.`, error) : error;
  });
  const droppedBytes = Math.max(0, copiedBytes - knownEnd(salvageHeader(file.descriptor)));
  if (droppedBytes > 0) file.truncate(copiedBytes - droppedBytes);
  if (!(await confirmed(file.sync()))) warnings.push(UNCONFIRMED);

  const report = await verify(workingPath, job.options);
  if (!report.ok && !dataMended) {
    throw damage(`${beyondMending}. Extract it to restore the files that are untouched.`);
  }
  if (droppedBytes > 0) {
    warnings.push(
      `The header no longer said where the archive ends, and ${counted(droppedBytes, 'byte')} after commit ${report.commit} were left out. They may be an unfinished job, or a later commit that is lost.`,
    );
  } else if (!header.slots[(report.commit + 1) % header.slots.length]) {
    // That is the slot in which a later commit would have been named.
    warnings.push(
      `The header no longer said which commit is the last. Commit ${report.commit} is the last in the file.`,
    );
  }
  return {
    ...report,
    archive: destination.path,
    source: source.path,
    mendedBytes: patcher.changedBytes,
    droppedBytes,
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
  return runJob(options, async (job) => {
    const descriptor = attempt(`open ${archive}`, () => openForReading(archive));
    try {
      refuseToOverwrite(descriptor, output);
      const source = { path: archive, descriptor, covers: coversOf(archive, descriptor) };
      const { storage = diskStorage, force } = options;
      const destination = newDestination(storage, output, { force });
      return await writingTo(destination, job, () => repairInto(destination, source, job), false);
    } finally {
      closeSync(descriptor);
    }
  });
}
