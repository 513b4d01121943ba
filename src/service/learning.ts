// What the app keeps of each job that writes or checks an archive.
import { basename } from 'node:path';
import type { Checkup } from '../contract/archive.js';
import type { EngineRequests } from '../contract/requests.js';
import { protectionSentence } from '../contract/vocabulary.js';
import { withoutGzipSuffix } from '../engine/codecs/gzip/inflated.js';
import {
  type ArchiveInfo,
  ColdframeError,
  type FileReport,
  info,
  list,
  type Omission,
  type PackReport,
  type RemoveReport,
  verify,
  type VerifyReport,
} from '../engine/index.js';
import type { Archives, OpenArchive } from './archives.js';
import type { Call } from './call.js';
import { carryOver } from './notes.js';
import { emptyRecord, type JobRecord } from './records.js';
import { inWindowWords } from './window-words.js';

function soundNow(): Checkup {
  return { time: new Date().toISOString(), damage: [], outlook: null, uncommittedBytes: 0 };
}

function withSources(known: JobRecord['sources'], locations: string[]): JobRecord['sources'] {
  return [...new Map([...known, ...locations.map((path) => [basename(path), path] as const)])];
}

/** The archive's last commit, with what these reports know of its files. */
async function listWithNotes(
  archive: string,
  reports: FileReport[],
): Promise<{ listed: ArchiveInfo; entries: FileReport[] }> {
  const { entries, ...listed } = await list(archive);
  carryOver(entries, reports);
  return { listed, entries };
}

/** What the catalog does not say is missing. Only packing a path again clears it. */
function lateOmissionsOf(
  report: PackReport,
  listed: ArchiveInfo,
  before?: OpenArchive,
): Omission[] {
  const pathsOf = (items: { path: string }[]): string[] => items.map(({ path }) => path);
  const catalogued = new Set(pathsOf(listed.omitted));
  const seen = new Set(
    before && [...pathsOf(report.entries), ...report.unchanged, ...pathsOf(report.omitted)],
  );
  const earlier = before?.record.lateOmissions.filter(({ path }) => !seen.has(path)) ?? [];
  return [...earlier, ...report.omitted].filter(({ path }) => !catalogued.has(path));
}

export async function learnFromPacking(
  archives: Archives,
  report: PackReport,
  { sources, scan }: EngineRequests['survey'],
  before?: OpenArchive,
): Promise<void> {
  const { listed, entries } = before
    ? await listWithNotes(report.archive, [...before.entries, ...report.entries])
    : { listed: await info(report.archive), entries: report.entries };
  const names = sources.map((source) => basename(source));
  const followedBefore = before?.record.followed.filter((name) => !names.includes(name)) ?? [];
  const { device, threads, elapsedMs, stageMs } = report;
  const warnings = report.warnings.map(inWindowWords);
  await archives.keep(listed, entries, {
    sources: withSources(before?.record.sources ?? [], sources),
    followed: [...followedBefore, ...(scan.followLinks ? names : [])],
    packed: { device, threads, elapsedMs, stageMs, warnings },
    lateOmissions: lateOmissionsOf(report, listed, before),
    // An addition checks only what it writes, so the earlier files' checkup keeps its date.
    checkup: before?.record.checkup
      ? { ...before.record.checkup, uncommittedBytes: 0 }
      : soundNow(),
  });
}

export async function learnFromVerifying(
  archives: Archives,
  report: VerifyReport,
  before: OpenArchive | null,
  against: string[] = [],
): Promise<void> {
  const earlier = new Map(before?.entries.map((file) => [file.path, file]));
  const entries = report.entries.map((file) => {
    const { check, recoveryMs, warnings } = file;
    const known = earlier.get(file.path) ?? file;
    const changed = check === 'damaged' || known.check === 'damaged';
    return { ...known, check, recoveryMs, warnings: changed ? warnings : known.warnings };
  });
  const { damage, uncommittedBytes } = report;
  const record = before?.record ?? emptyRecord();
  await archives.keep(
    await info(report.archive, { commit: report.commit }),
    entries,
    {
      ...record,
      sources: withSources(record.sources, against),
      checkup: {
        ...soundNow(),
        damage,
        uncommittedBytes,
        outlook: inWindowWords(protectionSentence(report)),
      },
    },
    before?.info.archive === report.archive ? before.stamp : undefined,
  );
}

/** A verification that finds damage, or cannot read the archive, takes back every earlier check. */
export async function verifyAndLearn(
  archives: Archives,
  { archive, commit, against }: EngineRequests['verify'],
  call: Call,
): Promise<VerifyReport> {
  const before = await archives.open(archive, commit);
  const followLinks = against?.some((source) => before.record.followed.includes(basename(source)));
  try {
    const report = await verify(archive, { commit, against, followLinks, ...call });
    await learnFromVerifying(archives, report, before, against);
    if (report.damage.length + report.damagedFiles.length > 0) await archives.distrust(archive);
    return report;
  } catch (error) {
    // Asking for a commit that damage has taken away counts as a wrong request too.
    const isWrongFolder =
      error instanceof ColdframeError &&
      error.kind === 'usage' &&
      (await info(archive, { commit }).catch(() => null)) !== null;
    if (!isWrongFolder && !call.signal.aborted) await archives.distrust(archive);
    throw error;
  }
}

/** After a job that has decoded every file of what it wrote: remove or protect. */
export async function learnFromRewriting(
  archives: Archives,
  archive: string,
  before: OpenArchive,
  removal: Pick<RemoveReport, 'removed' | 'copiesKept'> = { removed: [], copiesKept: [] },
): Promise<void> {
  const { listed, entries } = await listWithNotes(archive, before.entries);
  const [removed, copies] = [new Set(removal.removed), new Set(removal.copiesKept)];
  for (const file of entries) {
    // The reason for a copy names the file that it is a copy of.
    if (copies.has(file.path)) file.reason = 'A file with the same bytes has been removed.';
    if (file.check === 'damaged') file.warnings = [];
    file.check = file.gzip?.kept === 'content' ? 'content-matched' : 'identical';
  }
  const paths = new Set(entries.map(({ path }) => path));
  const isHeld = (name: string): boolean => paths.has(name) || paths.has(withoutGzipSuffix(name));
  const { sources, followed, packed, lateOmissions } = before.record;
  const namesNoneRemoved = (text: string): boolean =>
    !removal.removed.some((path) => text.includes(path));
  await archives.keep(listed, entries, {
    sources: sources.filter(([name]) => isHeld(name)),
    followed: followed.filter(isHeld),
    packed: packed && { ...packed, warnings: packed.warnings.filter(namesNoneRemoved) },
    lateOmissions: lateOmissions.filter(({ path }) => !removed.has(path)),
    checkup: soundNow(),
  });
}
