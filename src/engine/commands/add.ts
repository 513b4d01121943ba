import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../archive/archive.js';
import { isFile } from '../archive/catalog/entry.js';
import { storedForm } from '../archive/catalog/wrapping.js';
import { withArchive } from '../archive/open-archive.js';
import { parityKept } from '../archive/parity/protection.js';
import { setFolderOf } from '../archive/set/places.js';
import { existingDestination } from '../archive/writing/existing-destination.js';
import { ColdframeError } from '../base/errors.js';
import type { PathText } from '../base/path-text.js';
import { ADD_OPTIONS, type AddOptions } from '../options.js';
import { idleReport } from '../pipeline/commit/idle-report.js';
import {
  accessToSources,
  commitIntake,
  merged,
  sourceRecords,
  type Intake,
} from '../pipeline/commit/intake.js';
import { DIFFERS, sortOut } from '../pipeline/commit/sort-out.js';
import { asResumed, claimOf } from '../pipeline/commit/unfinished-job.js';
import { writingTo } from '../pipeline/commit/write-commit.js';
import { runJob, type Job } from '../pipeline/job.js';
import { placeWarnings } from '../pipeline/scan/archive-place.js';
import { changedSince } from '../pipeline/scan/changed-since.js';
import { scan, type Scan } from '../pipeline/scan/scan.js';
import type { Omission, PackReport } from '../reports.js';
import { requireRoomFor } from '../runtime/entry-limit.js';
import { diskStorage } from '../store/storage.js';
import { addToSet } from './sets/write-set.js';

/** What a commit is to take in of what the scan found. */
async function intakeOf(
  archive: Archive,
  found: Scan,
  job: Job,
  replace: boolean,
  warnings: string[],
): Promise<Intake> {
  requireRoomFor(archive.catalog.totals.files + found.files.length);
  const old = new Map([...archive.catalog.entries()].map((entry) => [entry.path, entry]));
  archive.requireSound();
  const oldFiles = [...old.values()].filter(isFile);
  const earlier = { entries: old, files: oldFiles, refused: new Set<PathText>() };
  const { files, others, restated, omitted, unchanged, whole, contentNames } = await sortOut(
    archive,
    found,
    earlier,
    job,
    replace,
    warnings,
  );

  const leftOut = [...found.omitted, ...omitted];
  const seen = new Set(
    [...found.files.map((file) => file.attributes), ...found.others, ...leftOut].map(
      ({ path }) => path,
    ),
  );
  for (const name of contentNames.values()) seen.add(name);
  // A file is told of only once, so what an earlier look has found is kept.
  let late: Omission[] = [];
  return {
    names: found.names,
    access: accessToSources(found),
    files,
    others,
    restated,
    omitted: leftOut,
    earlierOmitted: archive.catalog.omitted.filter(({ path }) => !seen.has(path)),
    unchanged: [...unchanged.keys()],
    lookAgain: async () =>
      (late = merged(late, await changedSince(unchanged, job), await found.lookAgain())),
    held: new Map([...whole].map((entry) => [storedForm(entry.content).sha256, entry])),
    contentNames,
    firstSeries: oldFiles.reduce(
      (next, { content }) => Math.max(next, (content.series ?? -1) + 1),
      0,
    ),
  };
}

/** Whether the archive already says all that it lacks. A version that was refused is no news. */
function lacksNoMore(archive: Archive, earlier: Omission[], leftOut: Omission[]): boolean {
  const refused = new Set(
    leftOut.filter(({ reason }) => reason === DIFFERS).map(({ path }) => path),
  );
  const lacking = (omitted: Omission[]): Omission[] =>
    omitted.filter(({ path, missing }) => missing && !refused.has(path));
  return isDeepStrictEqual(lacking(archive.catalog.omitted), lacking(merged(earlier, leftOut)));
}

/** Appends new files as a new commit. Nothing is rewritten but a slot of the header. */
export async function add(
  archive: string,
  sources: string[],
  options: AddOptions = {},
): Promise<PackReport> {
  [sources, options] = asResumed('add', archive, sources, options);
  return runJob(ADD_OPTIONS, options, async (job) => {
    const folder = setFolderOf(archive);
    if (folder !== undefined) return addToSet(folder, sources, options, job);
    if ((options.partSize ?? options.shareSize) !== undefined)
      throw new ColdframeError('usage', `${archive} is not a set, so it has no parts.`);
    const claim = claimOf('add', sources, options);
    const destination = existingDestination(options.storage ?? diskStorage, archive, claim);
    const { warnings } = destination;
    return writingTo(destination, job, (writing) =>
      withArchive(archive, options, async (before) => {
        if (!before.encryption && (options.encrypt || options.recipients?.length)) {
          const message = `${archive} is not encrypted, so nothing that is added to it can be.`;
          throw new ColdframeError('usage', message);
        }
        const found = await scan(sources, job, [archive]);
        warnings.push(...placeWarnings(sources, archive, options));
        const intake = await intakeOf(before, found, job, options.replace ?? false, warnings);
        // One weaker commit would lower what the whole archive survives, and what `remove` keeps.
        const had = before.last.commit.root.parity;
        const parity = Math.max(options.parity ?? parityKept(before), had);
        const records = sourceRecords(intake.names, options, before);
        const isScannedAsBefore = isDeepStrictEqual(records, before.catalog.sources);
        if (
          [intake.files, intake.others, intake.restated].every((list) => !list?.length) &&
          parity === had &&
          isScannedAsBefore
        ) {
          const { omitted, earlierOmitted = [], unchanged = [] } = intake;
          const leftOut = merged(omitted, await intake.lookAgain());
          if (lacksNoMore(before, earlierOmitted, leftOut)) {
            return { ...idleReport(before, job), omitted: leftOut, unchanged, warnings };
          }
        }
        return commitIntake(intake, writing, { ...options, parity }, before);
      }),
    );
  });
}
