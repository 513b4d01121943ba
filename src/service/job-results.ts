// What the app keeps of each job that writes or checks an archive.
import { basename, join } from 'node:path';
import type { ArchiveRef, EngineRequests } from '../contract/requests.js';
import { openArchive } from '../engine/archive/open-archive.js';
import { protectionWhenWhole } from '../engine/archive/parity/protection.js';
import { isWithinAny } from '../engine/base/path-text.js';
import {
  ColdframeError,
  info,
  list,
  verify,
  type ArchiveInfo,
  type Differences,
  type ExtractReport,
  type FileReport,
  type PackReport,
  type Protection,
  type VerifyReport,
} from '../engine/index.js';
import { placeWarnings } from '../engine/pipeline/scan/archive-place.js';
import { contentNameOf } from '../engine/wrappers/registry.js';
import { needsAbsentPart } from './absent-parts.js';
import { checksIn, reportsOf, type Archives, type OpenArchive } from './archives.js';
import type { Call } from './call.js';
import {
  checksOf,
  commitKey,
  type Copy,
  isDamaged,
  stampOf,
  unknownCopy,
  verified,
} from './copies.js';
import { notesOf, reportsOn, withRecoveryTimes } from './notes.js';
import {
  bestOriginal,
  mayDifferElsewhere,
  originalOf,
  withSources,
  type Source,
} from './originals.js';
import { newPartsOf, partChecksOf, partStampsOf, stillKnown } from './parts.js';
import { emptyRecord } from './records.js';
import type { JobRecord } from './job-record.js';

/** An archive as it was before a job wrote to it. */
export interface Before extends OpenArchive {
  entries: FileReport[];
}

export async function beforeWriting(open: OpenArchive): Promise<Before> {
  return { ...open, entries: await reportsOf(open) };
}

/** A set verifies each part as it writes it, and so lacks that step. */
export function beforeRewriting(open: OpenArchive, call: Call): Promise<Before> {
  if (open.info.set) call.skip?.('verifying');
  return beforeWriting(open);
}

export function pathsOf(items: { path: string }[]): string[] {
  return items.map(({ path }) => path);
}

export function protectionOfWhole(path: string, { keyring }: Archives): Protection {
  const archive = openArchive(path, { keyring });
  try {
    return protectionWhenWhole(archive);
  } finally {
    archive.close();
  }
}

export function isSound(copy: Copy, { set }: ArchiveInfo): boolean {
  const areWhole = set?.parts.every(({ name }) => copy.parts[name]?.status === 'whole') ?? true;
  return areWhole && !copy.doubted && !isDamaged(copy);
}

/** The originals that are known to differ, and that a look at these places has not cleared. */
function stillChanged(record: JobRecord, entries: FileReport[], places: Source[]): Set<string> {
  const changed = new Set(record.changed);
  const isOpen = (file: FileReport): boolean =>
    changed.has(file.path) && mayDifferElsewhere(record.sources, file, places);
  return new Set(pathsOf(entries.filter(isOpen)));
}

/** An addition that took nothing has made no commit, and has only compared. */
function recordEmptyAdd(
  archives: Archives,
  { omitted, unchanged }: PackReport,
  places: Source[],
  { info: listed, entries, record, stamp, partStamps }: Before,
): Promise<void> {
  const elsewhere = stillChanged(record, entries, places);
  const same = new Set(unchanged.filter((path) => !elsewhere.has(path)));
  const [known, notTaken] = [
    new Set(record.changed),
    new Set(pathsOf(omitted.filter((one) => one.missing))),
  ];
  // A file whose part is away was not compared.
  const differs = (file: OpenArchive['entries'][number]): boolean =>
    known.has(file.path) || (notTaken.has(file.path) && !needsAbsentPart(file, partStamps));
  const changed = pathsOf(
    entries.filter((file) => file.type === 'file' && differs(file) && !same.has(file.path)),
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
  // What this job has neither taken nor recorded as missing may still differ in another place.
  const told = new Set([...pathsOf(report.entries), ...pathsOf(listed.omitted)]);
  const outdated = pathsOf(before?.info.omitted.filter(({ missing }) => missing) ?? []);
  const suspects = [...old.changed, ...outdated].filter((path) => !told.has(path));
  const elsewhere = stillChanged({ ...old, changed: suspects }, entries, places);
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
    changed: [...new Set([...old.changed.filter((path) => !seen.has(path)), ...elsewhere])],
    notes: notesOf(entries, known),
  };

  // An addition checks only what it writes. The rest keeps its checks, their date and its damage.
  const copy = before?.copy ?? unknownCopy();
  const checks = checksOf(known, before && checksIn(before)?.time);
  const parts = {
    ...copy.parts,
    ...newPartsOf(listed, before?.info, await partStampsOf(report.archive)),
  };
  await archives.saveResult(
    { info: listed, entries, record, stamp: await stampOf(report.archive) },
    {
      ...copy,
      uncommittedBytes: 0,
      parts,
      protection: isSound({ ...copy, parts }, listed)
        ? protectionOfWhole(report.archive, archives)
        : null,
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
  const looked = compared.map(({ path, source }): Source => [path, source]);
  const elsewhere = stillChanged(record, entries, looked);
  const unread = new Set(pathsOf(found.unreadable).map(entryFor));
  const unsettled = record.changed.filter(
    (path) => !isWithinAny(path, covered) || isWithinAny(path, unread) || elsewhere.has(path),
  );
  return {
    ...record,
    sources: withSources(record.sources, places),
    changed: [...new Set([...unsettled, ...found.changed.map(entryFor)])],
  };
}

/**
 * Of a verification, or of the one that ends a repair. The stamps are from before the reading began,
 * so that a file that changed meanwhile earns nothing.
 */
export async function recordVerify(
  archives: Archives,
  report: VerifyReport,
  { stamp, partStamps }: Pick<OpenArchive, 'stamp' | 'partStamps'>,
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
    stillKnown(await records.readCopy(stamp), partStamps),
    { ...report, parts: partChecksOf(report.parts, partStamps) },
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
    await recordVerify(archives, report, before, before);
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
    const isInPlace = original?.path === join(target, file.path);
    if (isInPlace && !mayDifferElsewhere(record.sources, file, [original.source]))
      changed.delete(file.path);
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
  const open = await archives.get(view);
  const { info: listed, entries, record, stamp } = open;
  const changed = new Set(record.changed);
  const sameAgain = identical.filter((path) => changed.has(path));
  if (sameAgain.length === 0 && differing.every((path) => changed.has(path))) return;
  for (const path of differing) changed.add(path);
  for (const file of await reportsOf(open, sameAgain)) {
    const inspected = await originalOf(archives, open, file);
    if (!mayDifferElsewhere(record.sources, file, inspected ? [inspected.source] : []))
      changed.delete(file.path);
  }
  await archives.keep(listed, entries, { ...record, changed: [...changed] }, stamp);
}
