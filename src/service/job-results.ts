// What the app keeps of each job that writes or checks an archive.
import { basename, join } from 'node:path';
import type { ArchiveRef, EngineRequests } from '../contract/requests.js';
import { openArchive } from '../engine/archive/archive.js';
import { protectionWhenWhole } from '../engine/archive/parity/protection.js';
import { isWithinAny } from '../engine/base/path-text.js';
import {
  ColdframeError,
  info,
  list,
  verify,
  type Differences,
  type ExtractReport,
  type FileReport,
  type PackReport,
  type Protection,
  type RemoveReport,
  type VerifyReport,
} from '../engine/index.js';
import { placeWarnings } from '../engine/pipeline/scan/archive-place.js';
import { contentNameOf } from '../engine/wrappers/registry.js';
import { checksIn, reportsOf, type Archives, type OpenArchive } from './archives.js';
import type { Call } from './call.js';
import { checksOf, commitKey, isDamaged, stampOf, unknownCopy, verified } from './copies.js';
import { notesOf, reportsOn, withRecoveryTimes } from './notes.js';
import { bestOriginal, sourcesLeft, withSources, type Source } from './originals.js';
import { emptyRecord } from './records.js';
import type { JobRecord } from './job-record.js';

/** An archive as it was before a job wrote to it. */
export interface Before extends OpenArchive {
  entries: FileReport[];
}

export async function beforeWriting(open: OpenArchive): Promise<Before> {
  return { ...open, entries: await reportsOf(open) };
}

function pathsOf(items: { path: string }[]): string[] {
  return items.map(({ path }) => path);
}

function protectionOfWhole(path: string, { keyring }: Archives): Protection {
  const archive = openArchive(path, { keyring });
  try {
    return protectionWhenWhole(archive);
  } finally {
    archive.close();
  }
}

/** An addition that took nothing has made no commit, and has only compared. */
function recordEmptyAdd(
  archives: Archives,
  { omitted, unchanged }: PackReport,
  places: Source[],
  { info: listed, entries, record, stamp }: OpenArchive,
): Promise<void> {
  const same = new Set(unchanged);
  const differing = new Set([...record.changed, ...pathsOf(omitted.filter((one) => one.missing))]);
  const changed = pathsOf(
    entries.filter(({ type, path }) => type === 'file' && differing.has(path) && !same.has(path)),
  );
  const sources = withSources(record.sources, places);
  return archives.keep(listed, entries, { ...record, sources, changed }, stamp);
}

export async function recordPack(
  archives: Archives,
  report: PackReport,
  { sources, scan }: EngineRequests['survey'],
  before?: Before,
): Promise<void> {
  const places = sources.map((source): Source => [basename(source), source]);
  if (before?.info.digest === report.digest) {
    return recordEmptyAdd(archives, report, places, before);
  }
  const { entries, ...listed } = await list(report.archive, { keyring: archives.keyring });
  const known = reportsOn(entries, [...(before?.entries ?? []), ...report.entries]);
  const old = before?.record ?? emptyRecord();
  const seen = new Set(
    before && [...pathsOf(report.entries), ...report.unchanged, ...pathsOf(report.omitted)],
  );
  const names = sources.map((source) => basename(source));
  const { device, devices, threads, elapsedMs, stageMs } = report;
  // Where the archive lies is looked up whenever it is shown.
  const ofPlace = placeWarnings(sources, report.archive);
  const warnings = report.warnings.filter((text) => !ofPlace.includes(text));
  const record: JobRecord = {
    ...old,
    sources: withSources(old.sources, places),
    followed: [
      ...old.followed.filter((name) => !names.includes(name)),
      ...(scan.followLinks ? names : []),
    ],
    packed: { device, devices, threads, elapsedMs, stageMs, warnings },
    lateOmissions: old.lateOmissions.filter(({ path }) => !seen.has(path)),
    changed: old.changed.filter((path) => !seen.has(path)),
    notes: notesOf(entries, known),
  };

  // An addition checks only what it writes. The rest keeps its checks, their date and its damage.
  const copy = before?.copy ?? unknownCopy();
  const checks = checksOf(known, before && checksIn(before)?.time);
  const isSound = !copy.doubted && !isDamaged(copy);
  await archives.saveResult(
    { info: listed, entries, record, stamp: await stampOf(report.archive) },
    {
      ...copy,
      uncommittedBytes: 0,
      protection: isSound ? protectionOfWhole(report.archive, archives) : null,
      commits: { ...copy.commits, [commitKey(listed)]: checks },
    },
    before,
  );
}

/** What a comparison says of the originals: which have changed, and where they lie now. */
function afterComparing(record: JobRecord, entries: FileReport[], found: Differences): JobRecord {
  const held = new Set(pathsOf(entries));
  const entryFor = (path: string): string => (held.has(path) ? path : contentNameOf(path));
  const compared = found.compared.filter(({ path }) => held.has(entryFor(path)));
  const covered = new Set(pathsOf(compared).map(entryFor));
  // A folder in which nothing matched is a wrong pick, whatever its name.
  const matched = found.identical + found.contentMatched > 0;
  const places = compared
    .filter(({ path }) => !path.includes('/'))
    .filter(({ path }) => matched || !record.sources.some(([name]) => name === path))
    .map(({ path, source }): Source => [path, source]);
  return {
    ...record,
    sources: withSources(record.sources, places),
    changed: [
      ...record.changed.filter((path) => !isWithinAny(path, covered)),
      ...found.changed.map(entryFor),
    ],
  };
}

/**
 * Of a verification, or of the one that ends a repair. The stamp is from before the reading began,
 * so that a file that changed meanwhile earns nothing.
 */
export async function recordVerify(
  archives: Archives,
  report: VerifyReport,
  stamp: string,
  before: OpenArchive | null,
): Promise<void> {
  const { entries, differences } = report;
  const listed = await info(report.archive, { commit: report.commit, keyring: archives.keyring });
  const records = await archives.recordsOf(listed);
  const own = await records.read(report.digest);
  // A mended copy may have another digest than its source, and has the same originals.
  const old = own.sources.length > 0 || !before ? own : { ...before.record, notes: own.notes };
  const record = {
    ...(differences ? afterComparing(old, entries, differences) : old),
    notes: withRecoveryTimes(old.notes, entries),
  };
  const copy = verified(
    await records.readCopy(stamp),
    report,
    commitKey(listed),
    checksOf(entries),
  );
  await archives.saveResult({ info: listed, entries, record, stamp }, copy);
}

/** A verification that cannot read the archive takes back every earlier check. */
export async function verifyAndRecord(
  archives: Archives,
  { archive, commit, against }: EngineRequests['verify'],
  call: Call,
): Promise<VerifyReport> {
  const before = await archives.open(archive, commit);
  // A format 1 archive does not record that choice.
  const followLinks = against?.some((source) => before.record.followed.includes(basename(source)));
  try {
    const report = await verify(archive, { commit, against, followLinks, ...call });
    await recordVerify(archives, report, before.stamp, before);
    return report;
  } catch (error) {
    // Asking for a commit that damage has taken away counts as a wrong request too.
    const isWrongFolder =
      error instanceof ColdframeError &&
      error.kind === 'usage' &&
      (await info(archive, { commit, keyring: archives.keyring }).catch(() => null)) !== null;
    if (!isWrongFolder && !call.signal.aborted) await archives.distrust(archive);
    throw error;
  }
}

/** An original that has been restored in its own place no longer differs. */
export async function recordRestore(
  archives: Archives,
  view: ArchiveRef,
  { target, entries: restored }: ExtractReport,
): Promise<void> {
  // The files are restored even if the archive has gone since.
  const open = await archives.reread(view).catch(() => null);
  if (!open?.record.changed.length) return;
  const { info: listed, entries, record, stamp } = open;
  const changed = new Set(record.changed);
  for (const file of restored.filter(({ path }) => changed.has(path))) {
    const original = bestOriginal(record.sources, file);
    if (original?.path === join(target, file.path)) changed.delete(file.path);
  }
  await archives.keep(listed, entries, { ...record, changed: [...changed] }, stamp);
}

/** The table must not call a file identical once Inspect has seen that its original is not. */
export async function recordInspection(
  archives: Archives,
  view: ArchiveRef,
  differing: string[],
  identical: string[],
): Promise<void> {
  const { info: listed, entries, record, stamp } = await archives.get(view);
  const changed = new Set(record.changed);
  const isNews =
    differing.some((path) => !changed.has(path)) || identical.some((path) => changed.has(path));
  if (!isNews) return;
  for (const path of differing) changed.add(path);
  for (const path of identical) changed.delete(path);
  await archives.keep(listed, entries, { ...record, changed: [...changed] }, stamp);
}

/** The record without a trace of what has been erased. */
export function withoutNames(record: JobRecord, erased: string[], left: FileReport[]): JobRecord {
  const [gone, paths] = [new Set(erased), new Set(pathsOf(left))];
  const isHeld = (name: string): boolean => paths.has(name) || paths.has(contentNameOf(name));
  const { sources, followed, packed, lateOmissions, changed } = record;
  const namesNone = (text: string): boolean => !erased.some((path) => text.includes(path));
  return {
    ...record,
    sources: sourcesLeft(
      sources.filter(([name]) => isHeld(name)),
      erased,
      left,
    ),
    followed: followed.filter(isHeld),
    packed: packed && { ...packed, warnings: packed.warnings.filter(namesNone) },
    lateOmissions: lateOmissions.filter(({ path }) => !gone.has(path)),
    changed: changed.filter(isHeld),
  };
}

/** After a job that has decoded every file of what it wrote: remove or protect, say. */
export async function recordRewrite(
  archives: Archives,
  before: Before,
  { removed = [], copiesKept = [] }: Partial<Pick<RemoveReport, 'removed' | 'copiesKept'>> = {},
): Promise<void> {
  const { entries, ...listed } = await list(before.info.archive, { keyring: archives.keyring });
  const copies = new Set(copiesKept);
  // The reason for a copy names the file that it is a copy of.
  const reason = 'A file with the same bytes has been removed.';
  const known = reportsOn(entries, before.entries).map((file) =>
    file && copies.has(file.path) ? { ...file, reason } : file,
  );
  const record = {
    ...withoutNames(before.record, removed, entries),
    notes: notesOf(entries, known),
  };
  const checks = checksOf(
    entries.map(({ wrapping }) => ({
      check: wrapping?.kept === 'content' ? 'content-matched' : 'identical',
      warnings: [],
    })),
  );
  await archives.saveResult(
    { info: listed, entries, record, stamp: await stampOf(listed.archive) },
    {
      ...unknownCopy(),
      protection: protectionOfWhole(listed.archive, archives),
      commits: { [commitKey(listed)]: checks },
    },
    before,
  );
}

/** A commit that only adds keys leaves all that was known as it was. */
export async function recordNewKeys(archives: Archives, before: OpenArchive): Promise<void> {
  const { entries, ...listed } = await list(before.info.archive, { keyring: archives.keyring });
  const { copy, record } = before;
  const checks = checksIn(before);
  await archives.saveResult(
    { info: listed, entries, record, stamp: await stampOf(listed.archive) },
    {
      ...copy,
      protection: copy.protection && protectionOfWhole(listed.archive, archives),
      commits: { ...copy.commits, ...(checks && { [commitKey(listed)]: checks }) },
    },
    before,
  );
}
