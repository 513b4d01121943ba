import type { Archive } from '../../archive/archive.js';
import { isFile } from '../../archive/catalog/entry.js';
import { archiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { protectionWhenWhole } from '../../archive/parity/protection.js';
import { ColdframeError, orDamage } from '../../base/errors.js';
import { pathsOption, switchOption, type OptionsOf } from '../../base/option.js';
import { withOmissions } from '../../files/file-report.js';
import { selectEntries } from '../../files/select-entries.js';
import {
  INCLUDE_OPTIONS,
  READ_OPTIONS,
  WALK_OPTIONS,
  type EntryHooks,
  type JobOptions,
} from '../../options.js';
import { auditOnPool } from '../../pipeline/check/audit-frames.js';
import { runJob, type Job } from '../../pipeline/job.js';
import { totalBytes } from '../../pipeline/restore/recovery.js';
import type { VerifyReport } from '../../reports.js';
import { compareWithDisk, hasDifferences } from './against.js';
import { allDamage, assessProtection, explainUnreadable } from './assess.js';
import { checkEntries, checkedAmong, damagedAmong } from './check-entries.js';
import { pairWithArchive } from './counterparts.js';
import { EXPECT_DIGEST_OPTION, heldToDigest } from './expected-digest.js';
import { readsAll, type VerifyRequest } from './request.js';
import { verifySet } from './set/verify-set.js';
import { whileStillThere } from './still-there.js';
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
export type VerifyOptions = JobOptions & EntryHooks & OptionsOf<typeof VERIFY_OPTIONS>;

async function verifyOpen(open: Archive, request: VerifyRequest, job: Job): Promise<VerifyReport> {
  const { against, include = [] } = request;
  const isPartial = include.length > 0;
  const entries = selectEntries(open, { include });
  // A mistyped source is refused before the archive is read.
  const pairing = against && pairWithArchive(open, against, isPartial ? undefined : entries);
  const files = entries.filter(isFile);
  const { length } = open.last;

  job.begin('verifying', (readsAll(request) ? length : 0) + totalBytes(files), files.length);
  let audited = readsAll(request) ? await auditOnPool(open, job) : undefined;
  const reports = withOmissions(await checkEntries(open, entries, job), open.catalog.omitted);
  const damagedFiles = damagedAmong(reports);
  // What can be mended depends on all the damage that there is.
  if (!audited && damagedFiles.length + open.damage.length > 0) {
    job.begin('verifying', length);
    audited = await auditOnPool(open, job);
  }
  const { size } = open.stored;
  const info = open.info();
  const damage = allDamage(open, audited);
  const protection =
    isPartial && damage.length + damagedFiles.length === 0
      ? protectionWhenWhole(open)
      : await assessProtection(open, damage, damagedFiles.length > 0, job);

  const differences = pairing ? await compareWithDisk(open, pairing, job, include) : null;
  return {
    ...info,
    ok: damage.length + damagedFiles.length === 0 && !hasDifferences(differences),
    storedOnly: false,
    entries: reports,
    checked: checkedAmong(reports),
    damage,
    damagedFiles,
    uncommittedBytes: Math.max(0, size - length),
    protection,
    parts: [],
    oldParts: [],
    differences,
    ...job.dispatcher.report(),
    elapsedMs: job.elapsedMs,
  };
}

/** As `verify`, within a job that is running. */
export function verifyWith(path: string, request: VerifyRequest, job: Job): Promise<VerifyReport> {
  return withArchiveFile(path, async (file) => {
    file.store.evictFromCache();
    const open = orDamage(() =>
      archiveIn(file, path, { commit: request.commit, keyring: job.keyring }),
    );
    if (open instanceof ColdframeError) throw await explainUnreadable(open, path, file, job);
    return whileStillThere(open, () => (open.set ? verifySet : verifyOpen)(open, request, job));
  });
}

/** Reads every byte of the archive from the drive, decodes every file, and matches it with its SHA-256. */
export async function verify(archive: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  const report = await runJob(VERIFY_OPTIONS, options, (job) =>
    (options.storedOnly ? verifyStored : verifyWith)(archive, options, job),
  );
  return heldToDigest(report, options.expectDigest);
}
