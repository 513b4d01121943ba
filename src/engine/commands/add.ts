import { isDeepStrictEqual } from 'node:util';
import { withArchive, type Archive } from '../archive/archive.js';
import { isFile, type Attributes, type Entry, type FileEntry } from '../archive/catalog/entry.js';
import { formsOf, storedForm } from '../archive/catalog/wrapping.js';
import { parityKept } from '../archive/parity/protection.js';
import { existingDestination } from '../archive/writing/destination.js';
import { ColdframeError } from '../base/errors.js';
import { parentOf, type PathText } from '../base/path-text.js';
import { omissionReason } from '../omission-reasons.js';
import { ADD_OPTIONS, type AddOptions } from '../options.js';
import { idleReport } from '../pipeline/commit/idle-report.js';
import {
  accessToSources,
  commitIntake,
  merged,
  sourceRecords,
  type Intake,
} from '../pipeline/commit/intake.js';
import { asResumed, claimOf } from '../pipeline/commit/unfinished-job.js';
import { writingTo } from '../pipeline/commit/write-commit.js';
import { runJob, type Job } from '../pipeline/job.js';
import { UnreadableInput } from '../pipeline/read/input-errors.js';
import { hashInputs } from '../pipeline/read/read-files.js';
import { recoverFiles } from '../pipeline/restore/recover.js';
import { totalBytes } from '../pipeline/restore/recovery.js';
import { placeWarnings } from '../pipeline/scan/archive-place.js';
import { changedSince } from '../pipeline/scan/changed-since.js';
import type { Input } from '../pipeline/scan/input.js';
import { scan, type Scan } from '../pipeline/scan/scan.js';
import { contentNames } from '../pipeline/unwrap/content-names.js';
import type { Omission, PackReport } from '../reports.js';
import { requireRoomFor } from '../runtime/entry-limit.js';
import { diskStorage } from '../store/storage.js';

const DIFFERS = omissionReason('differs');
const HELD_AS_FOLDER = 'the archive holds a folder of that name; remove that first';
/** The bits of a mode that give nothing to the group or to others. */
const NOT_FOR_OTHERS = 0o7700;

interface Candidates {
  hashes: Map<Input, string>;
  /** Why a file has no hash. */
  faults: Map<Input, string>;
}

/** Hashes the files that have the size of something in the archive. */
async function hashCandidates(files: Input[], old: FileEntry[], job: Job): Promise<Candidates> {
  const sizes = new Set(old.flatMap(({ content }) => formsOf(content).map(({ size }) => size)));
  const candidates = files.filter(({ size }) => sizes.has(size));
  const { hashes, faults }: Candidates = { hashes: new Map(), faults: new Map() };
  job.begin(
    'comparing',
    candidates.reduce((sum, { size }) => sum + size, 0),
    candidates.length,
  );
  for await (const [file, outcome] of hashInputs(candidates, job, true)) {
    if (outcome instanceof UnreadableInput) faults.set(file, outcome.message);
    else hashes.set(file, outcome);
  }
  return { hashes, faults };
}

/** Decodes old files from the disk, and returns those that are whole. */
async function wholeOnDisk(
  archive: Archive,
  entries: FileEntry[],
  job: Job,
): Promise<Set<FileEntry>> {
  const whole = new Set<FileEntry>();
  if (entries.length > 0) archive.store.evictFromCache();
  job.begin('verifying', totalBytes(entries), entries.length);
  await recoverFiles(archive, entries, job, {
    done: ({ entry, damage }) => void (damage ?? whole.add(entry)),
  });
  return whole;
}

/** Sorts what the scan found into new, unchanged, and not to be taken. */
async function sortOut(
  archive: Archive,
  found: Scan,
  job: Job,
  replace: boolean,
  warnings: string[],
): Promise<Intake> {
  requireRoomFor(archive.catalog.totals.files + found.files.length);
  const old = new Map([...archive.catalog.entries()].map((entry) => [entry.path, entry]));
  archive.requireSound();
  const names = contentNames(found, job.options, old);
  const oldFiles = [...old.values()].filter(isFile);
  const { hashes, faults } = await hashCandidates(found.files, oldFiles, job);

  const wanted = new Set(hashes.values());
  const whole = await wholeOnDisk(
    archive,
    oldFiles.filter(({ content }) => formsOf(content).some(({ sha256 }) => wanted.has(sha256))),
    job,
  );

  const refused = new Set<PathText>();
  const omitted: Omission[] = [];
  /** Whether something may take its path. If not, `difference` is given as the reason. */
  const admits = (path: PathText, same: boolean, difference = DIFFERS): boolean => {
    const before = old.get(path);
    if (refused.has(parentOf(path))) refused.add(path);
    else if (before && !same && (before.type === 'folder' || !replace)) {
      refused.add(path);
      const reason = before.type === 'folder' ? HELD_AS_FOLDER : difference;
      omitted.push({ path, reason, missing: true });
    }
    return !refused.has(path);
  };

  const restated: Entry[] = [];
  /** A restore must not open what has been closed since. Only `replace` opens what was closed. */
  const noteAttributes = (before: Entry, now: Attributes, isSame = true): void => {
    const { ownership = before.ownership } = now;
    // The mode is part of an access list: an earlier one would mask the grants of a new list.
    const hasNewList =
      isSame && !isDeepStrictEqual(ownership?.accessList, before.ownership?.accessList);
    const permissions =
      replace || hasNewList
        ? now.permissions
        : before.permissions & (now.permissions | NOT_FOR_OTHERS);
    // They may describe the content, so those of a version that is not taken are not either.
    const { extended } = isSame && now.ownership ? now : before;
    const was = [before.permissions, before.ownership, before.extended];
    if (!isDeepStrictEqual([permissions, ownership, extended], was))
      restated.push({ ...before, permissions, ownership, extended });
  };

  const others = found.others.filter((other) => {
    const { path, type, linkTarget } = other;
    const before = old.get(path);
    const same = before?.type === type && before.linkTarget === linkTarget;
    if (!admits(path, same)) return false;
    if (same) noteAttributes(before, other);
    return !same;
  });

  const unchanged = new Map<PathText, Input>();
  const files = found.files.filter((file) => {
    const path = names.get(file) ?? file.attributes.path;
    const before = old.get(path);
    const oldHash = names.has(file)
      ? before?.content?.wrapping?.wrappedSha256
      : before?.content?.sha256;
    const same =
      before !== undefined && isFile(before) && hashes.has(file) && oldHash === hashes.get(file);
    if (!admits(path, same, faults.get(file))) {
      if (before?.type === 'file') noteAttributes(before, file.attributes, false);
      return false;
    }
    if (!same) return true;
    if (!whole.has(before)) {
      warnings.push(`${path} was damaged in the archive, and has been packed again.`);
      return true;
    }
    unchanged.set(path, file);
    noteAttributes(before, file.attributes);
    return false;
  });

  const leftOut = [...found.omitted, ...omitted];
  const seen = new Set(
    [...found.files.map((file) => file.attributes), ...found.others, ...leftOut].map(
      ({ path }) => path,
    ),
  );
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
    contentNames: names,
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
        const intake = await sortOut(before, found, job, options.replace ?? false, warnings);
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
