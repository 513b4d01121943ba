// What the app keeps of each job that writes or checks an archive.
import { basename } from 'node:path';
import type { EngineRequests } from '../contract/requests.js';
import { openArchive } from '../engine/archive/open-archive.js';
import { protectionWhenWhole } from '../engine/archive/parity/protection.js';
import {
  ColdframeError,
  info,
  list,
  verify,
  type ArchiveInfo,
  type FileReport,
  type PackReport,
  type Protection,
  type VerifyReport,
} from '../engine/index.js';
import { placeWarnings } from '../engine/pipeline/scan/archive-place.js';
import type { Archives } from './archives.js';
import { checksIn, reportsOf, type OpenArchive } from './open-commit.js';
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
import { pathsOf } from './name-lists.js';
import { notesOf, reportsOn, withRecoveryTimes } from './notes.js';
import { afterComparing, afterPacking } from './original-results.js';
import { withSources } from './originals.js';
import { newPartsOf, partChecksOf, partStampsOf, stillKnown } from './parts.js';
import { emptyRecord } from './records.js';
import type { JobRecord, Source } from './job-record.js';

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

export async function recordPack(
  archives: Archives,
  report: PackReport,
  { sources, scan }: EngineRequests['survey'],
  before?: Before,
): Promise<void> {
  const places = sources.map((source): Source => [basename(source), source]);
  const partStamps = await partStampsOf(report.archive);
  const old = before?.record ?? emptyRecord();
  const withOriginals = (entries: FileReport[]): JobRecord => ({
    ...old,
    sources: withSources(old.sources, places),
    changed: afterPacking(old.changed, entries, report, places, partStamps),
  });
  // An addition that took nothing has made no commit, and has only compared.
  if (before?.info.digest === report.digest) {
    return archives.keep(before.info, before.entries, withOriginals(before.entries), before.stamp);
  }
  const { entries, ...listed } = await list(report.archive, { keyring: archives.keyring });
  const known = reportsOn(entries, [...(before?.entries ?? []), ...report.entries]);
  const seen = new Set(
    before && [...pathsOf(report.entries), ...report.unchanged, ...pathsOf(report.omitted)],
  );
  const names = sources.map((source) => basename(source));
  const { device, devices, threads, elapsedMs, stageMs } = report;
  // Where the archive lies is looked up whenever it is shown.
  const ofPlace = placeWarnings(sources, report.archive);
  const warnings = report.warnings.filter((text) => !ofPlace.includes(text));
  const record: JobRecord = {
    ...withOriginals(entries),
    followed: [
      ...old.followed.filter((name) => !names.includes(name)),
      ...(scan.followLinks ? names : []),
    ],
    packed: { device, devices, threads, elapsedMs, stageMs, warnings },
    lateOmissions: old.lateOmissions.filter(({ path }) => !seen.has(path)),
    notes: notesOf(entries, known),
  };

  // An addition checks only what it writes. The rest keeps its checks, their date and its damage.
  const copy = before?.copy ?? unknownCopy();
  const checks = checksOf(known, before && checksIn(before)?.time);
  const parts = {
    ...copy.parts,
    ...newPartsOf(listed, before?.info, partStamps),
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
  await archives.noteVerified(listed, copy);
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
