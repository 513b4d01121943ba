import { existsSync } from 'node:fs';
import { LockedError } from '../../archive/keys/keyring.js';
import { withArchive } from '../../archive/open-archive.js';
import { newDestination } from '../../archive/writing/new-destination.js';
import { inRuns } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { isSameFile } from '../../store/same-file.js';
import { BATCH_ENTRIES, type OnEntries } from '../../files/entry-sink.js';
import { reportOf, withOmissions } from '../../files/file-report.js';
import type { PackOptions } from '../../options.js';
import { idleReport } from '../../pipeline/commit/idle-report.js';
import { claimOf, leftoverAt } from '../../pipeline/commit/unfinished-job.js';
import { writingTo } from '../../pipeline/commit/write-commit.js';
import type { Job } from '../../pipeline/job.js';
import { placeWarnings } from '../../pipeline/scan/archive-place.js';
import type { FileReport, PackReport, VerifyReport } from '../../reports.js';
import { accessTo } from '../../store/access.js';
import { diskStorage } from '../../store/storage.js';
import { verifyWith } from '../verify/verify.js';

/** Whether it is whole, and holds these sources and no others, apart from what it says that it lacks. */
function holdsSources({ damage, damagedFiles, differences, omitted }: VerifyReport): boolean {
  if (!differences || damage.length + damagedFiles.length + differences.filesOutside > 0)
    return false;
  const { compared, changed, missing, added, unreadable } = differences;
  const lacking = new Set(omitted.filter((one) => one.missing).map(({ path }) => path));
  const differing = [...changed, ...missing, ...added, ...unreadable.map(({ path }) => path)];
  return (
    compared.every(({ relation }) => relation === 'same') &&
    differing.every((path) => lacking.has(path))
  );
}

/** The first entry, if any, that is kept by its content against the options. */
function unwantedLoss(entries: FileReport[], options: PackOptions): FileReport[] {
  if ((options.gzip ?? 'content') === 'content') return [];
  const lossy = entries.find(({ gzip }) => gzip?.kept === 'content');
  return lossy ? [lossy] : [];
}

/** How the archive is not what the options ask for, as far as an archive shows that. */
function unmetOption(
  { parityPercent, entries, encrypted }: VerifyReport,
  options: PackOptions,
): string | undefined {
  if (options.encrypt && !encrypted) return 'it is not encrypted';
  if ((options.parity ?? parityPercent) !== parityPercent)
    return `it has ${parityPercent}% repair data, not ${options.parity}%`;
  const [lossy] = unwantedLoss(entries, options);
  return lossy && `it holds only the content of ${lossy.path}`;
}

function unmetKey(
  archive: string,
  { keyring }: Job,
  { recipients }: PackOptions,
): Promise<string | undefined> {
  return withArchive(archive, { keyring }, ({ encryption }) => {
    const lacked = encryption && keyring.lackedBy(encryption, recipients);
    return lacked && `${lacked} is not among its keys`;
  });
}

/** The report of a `pack` that is resumed though it has finished, as a requeued cluster job is. */
export async function finishedPack(
  sources: string[],
  archive: string,
  job: Job,
  options: PackOptions,
): Promise<PackReport | undefined> {
  const partial = `${archive}.partial`;
  const isNamed = existsSync(onDisk(archive));
  const leftover = leftoverAt(partial);
  if (leftover ? !leftover.finished : !isNamed) return undefined;

  const holder = leftover ? partial : archive;
  // Of entries that are handed over, only those are kept that may speak against the options.
  const lossy: FileReport[] = [];
  const onEntries: OnEntries | undefined =
    options.onEntries && ((entries) => void lossy.push(...unwantedLoss(entries, options)));
  const found = await verifyWith(holder, { against: sources, onEntries }, job).catch(
    (error: unknown) => {
      if (error instanceof LockedError && !options.force) throw error;
      if (error instanceof ColdframeError && error.kind !== 'cancelled') return undefined;
      throw error;
    },
  );
  if (!found || !holdsSources(found)) {
    if (options.force || leftover) return undefined;
    const message = `${archive} already exists, and is not a whole archive of these sources as they are now. There is no job to resume.`;
    throw new ColdframeError('failed', message);
  }
  const unmet =
    unmetOption({ ...found, entries: [...found.entries, ...lossy] }, options) ??
    (await unmetKey(holder, job, options));
  if (unmet) {
    if (options.force) return undefined;
    throw new ColdframeError(
      'failed',
      `The job that made ${archive} has finished, and had other options: ${unmet}.`,
    );
  }
  const warnings = placeWarnings(sources, archive, options);
  if (leftover) {
    const claim = { ...claimOf('pack', sources, options), keeps: () => true };
    const storage = options.storage ?? diskStorage;
    // Where both names are one file, the job died between giving one and taking the other away.
    if (isNamed && isSameFile(partial, archive)) storage.remove(partial);
    else {
      const destination = newDestination(storage, archive, {
        ...claim,
        access: accessTo([]),
        force: options.force,
      });
      await writingTo(destination, job, () => Promise.resolve());
    }
  }
  return withArchive(archive, options, async (open) => {
    const handedOver = open.set && options.onEntries ? open.catalog.entries() : [];
    for (const entries of inRuns(handedOver, BATCH_ENTRIES)) {
      const reports = entries.map((entry) => reportOf(entry, { check: 'identical' }));
      await options.onEntries?.(withOmissions(reports, found.omitted));
      await job.advance();
    }
    return { ...idleReport(open, job), entries: found.entries, warnings };
  });
}
