import { archiveIn, withArchiveFile, type Archive } from '../../archive/archive.js';
import { isFile, type Entry } from '../../archive/catalog/entry.js';
import { protectionWhenWhole } from '../../archive/parity/protection.js';
import { ColdframeError, orDamage } from '../../base/errors.js';
import { pathsOption, switchOption, type OptionsOf } from '../../base/option.js';
import { byPath } from '../../base/path-text.js';
import { reportOf, withOmissions } from '../../files/file-report.js';
import { selectEntries } from '../../files/select-entries.js';
import { INCLUDE_OPTIONS, READ_OPTIONS, WALK_OPTIONS, type JobOptions } from '../../options.js';
import { auditOnPool } from '../../pipeline/check/audit-frames.js';
import { runJob, type Job } from '../../pipeline/job.js';
import { recoverFilesOnAnyDevice } from '../../pipeline/restore/recover.js';
import { totalBytes } from '../../pipeline/restore/recovery.js';
import type { Damage, FileReport, VerifyReport } from '../../reports.js';
import { compareWithDisk, hasDifferences, requireComparable } from './against.js';
import { EXPECT_DIGEST_OPTION, heldToDigest } from './expected-digest.js';
import { assessProtection, explainUnreadable } from './assess.js';
import { verifyStored } from './stored-only.js';

export const VERIFY_OPTIONS = {
  ...READ_OPTIONS,
  ...INCLUDE_OPTIONS,
  ...WALK_OPTIONS,
  /** The `digest` that was recorded of the archive. With another, the result is not `ok`. */
  expectDigest: EXPECT_DIGEST_OPTION,
  /** Folders or files to compare the archive with: its sources, renamed copies, parts, or their parent. */
  against: pathsOption({
    flag: '--against <source...>',
    help: 'also compare with the originals, by their bytes',
  }),
  /** Check every stored byte, and decode nothing. An encrypted archive needs no key for that. */
  storedOnly: switchOption({
    flag: '--stored-only',
    help: 'check every stored byte, and decode nothing; needs no key',
  }),
};
export type VerifyOptions = JobOptions & OptionsOf<typeof VERIFY_OPTIONS>;

type Request = Pick<VerifyOptions, 'commit' | 'against' | 'include' | 'expectDigest'>;

async function checkEntries(open: Archive, entries: Entry[], job: Job): Promise<FileReport[]> {
  const reports = entries
    .filter((entry) => !isFile(entry))
    .map((entry) => reportOf(entry, { check: 'identical' }));
  await recoverFilesOnAnyDevice(open, entries.filter(isFile), job, {
    done({ entry, recoveryMs, damage }) {
      const outcome: Partial<FileReport> = damage
        ? { check: 'damaged', warnings: [`It is damaged: ${damage.message}.`] }
        : { check: 'identical' };
      reports.push(reportOf(entry, { recoveryMs, ...outcome }));
    },
  });
  return withOmissions(reports.sort(byPath), open.catalog.omitted);
}

async function verifyOpen(open: Archive, request: Request, job: Job): Promise<VerifyReport> {
  const { against, include = [] } = request;
  const isPartial = include.length > 0;
  const entries = selectEntries(open, { include });
  const all = isPartial && against ? selectEntries(open) : entries;
  if (against) requireComparable(open, all, against);
  const files = entries.filter(isFile);
  const { length } = open.last;

  // A digest speaks for every byte.
  const readsAll = !isPartial || request.expectDigest !== undefined;
  job.begin('verifying', (readsAll ? length : 0) + totalBytes(files), files.length);
  let audited = readsAll ? await auditOnPool(open, job) : undefined;
  const reports = await checkEntries(open, entries, job);
  const damagedFiles = reports.filter(({ check }) => check === 'damaged').map(({ path }) => path);
  // What can be mended depends on all the damage that there is.
  if (!audited && damagedFiles.length + open.damage.length > 0) {
    job.begin('verifying', length);
    audited = await auditOnPool(open, job);
  }
  const { size } = open.stored;
  // What lies past a cut is one loss, however many frames it held.
  const present = ({ offset, length: bytes }: Damage): boolean =>
    size >= length || offset + bytes <= size;
  const info = open.info();
  const damage = [...info.damage, ...(audited ?? []).filter(present)];
  const protection =
    isPartial && damage.length + damagedFiles.length === 0
      ? protectionWhenWhole(open)
      : await assessProtection(open, damage, damagedFiles.length > 0, job);

  const differences = against ? await compareWithDisk(open, all, against, job, include) : null;
  return {
    ...info,
    ok: damage.length + damagedFiles.length === 0 && !hasDifferences(differences),
    storedOnly: false,
    entries: reports,
    damage,
    damagedFiles,
    uncommittedBytes: Math.max(0, size - length),
    protection,
    differences,
    ...job.dispatcher.report(),
    elapsedMs: job.elapsedMs,
  };
}

/** As `verify`, within a job that is running. */
export function verifyWith(path: string, request: Request, job: Job): Promise<VerifyReport> {
  return withArchiveFile(path, async (file) => {
    file.store.evictFromCache();
    const open = orDamage(() =>
      archiveIn(file, path, { commit: request.commit, keyring: job.keyring }),
    );
    if (open instanceof ColdframeError) throw await explainUnreadable(open, file, job);
    return verifyOpen(open, request, job);
  });
}

/** Reads every byte of the archive from the drive, decodes every file, and matches it with its SHA-256. */
export async function verify(archive: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  const report = await runJob(VERIFY_OPTIONS, options, (job) =>
    (options.storedOnly ? verifyStored : verifyWith)(archive, options, job),
  );
  return heldToDigest(report, options.expectDigest);
}
