import { Archive } from '../archive/archive.js';
import { newestSlot } from '../archive/header.js';
import { possibleEnd, readHeader } from '../archive/last-commit.js';
import { storedArchiveIn, withArchiveFile } from '../archive/open-archive.js';
import { findCovers } from '../archive/parity/find-covers.js';
import { refuseIndex } from '../archive/set/guards.js';
import { setFolderOf } from '../archive/set/places.js';
import { newDestination } from '../archive/writing/new-destination.js';
import { leaveFor } from '../archive/writing/replaced.js';
import { ColdframeError, damage, orDamage } from '../base/errors.js';
import { counted } from '../base/wording.js';
import { REPAIR_OPTIONS, type RepairOptions } from '../options.js';
import { claimOf } from '../pipeline/commit/unfinished-job.js';
import { writingTo, type Writing } from '../pipeline/commit/write-commit.js';
import { runJob, type Job } from '../pipeline/job.js';
import type { RepairReport } from '../reports.js';
import { diskStorage } from '../store/storage.js';
import { accessOfCopy, refuseToOverwrite, watchSource } from './copy-place.js';
import { beyondMending, mendInto, type Source } from './repair/mend-file.js';
import { verifyCopy } from './repair/verify-copy.js';
import { repairSet } from './sets/repair-set.js';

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

async function repairInto(writing: Writing, source: Source): Promise<RepairReport> {
  const { job, destination } = writing;
  const { workingPath, warnings } = destination;
  const { dataMended, copiedBytes, ...mended } = await mendInto(writing, source);
  const report = await verifyCopy(workingPath, {}, job, warnings);
  if (!report.ok && !dataMended) {
    throw damage(
      `${beyondMending(source.path)}. The files that are untouched can still be restored.`,
    );
  }
  warnings.push(...headerWarnings(source, report.commit, mended.droppedBytes));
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
    ...mended,
    mendedParts: [],
    linkedParts: 0,
    warnings,
    elapsedMs: job.elapsedMs,
  };
}

function repairFile(
  archive: string,
  output: string,
  options: RepairOptions,
  job: Job,
): Promise<RepairReport> {
  return withArchiveFile(archive, async (file) => {
    refuseToOverwrite(file.store, output, 'the damaged archive, which repair');
    const requireSameSource = watchSource('repair', archive);
    const opened = orDamage(() => storedArchiveIn(file, archive));
    if (opened instanceof Archive) refuseIndex(opened);
    if (opened instanceof Archive && !opened.last.commit.isEncrypted)
      job.keyring.requireNoKeyFor(archive);
    job.begin('checking', file.size);
    const covers = await findCovers(file, (bytes) => job.advance(bytes));
    if (opened instanceof ColdframeError && covers.length === 0) {
      throw damage(`${opened.message} No repair data was found.`, opened);
    }
    const { storage = diskStorage, force, replaces } = options;
    const destination = newDestination(storage, output, {
      ...claimOf('repair', [], { force, replaces, keyring: job.keyring }),
      access: accessOfCopy(file.store),
      force,
    });
    const source = { path: archive, file, covers };
    const write = async (writing: Writing): Promise<RepairReport> => {
      const report = await repairInto(writing, source);
      requireSameSource();
      return report;
    };
    return writingTo(destination, job, write, false);
  });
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
  return runJob(REPAIR_OPTIONS, options, (job) => {
    const mend = setFolderOf(archive) === undefined ? repairFile : repairSet;
    return mend(archive, output, { ...options, ...leaveFor(output, options) }, job);
  });
}
