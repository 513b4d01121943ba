// What the app keeps of each job that writes or checks an archive.
import { basename } from 'node:path';
import type { Checkup } from '../contract/archive.js';
import { protectionSentence } from '../contract/vocabulary.js';
import {
  type ArchiveInfo,
  type FileReport,
  info,
  list,
  type PackReport,
  type VerifyReport,
} from '../engine/index.js';
import type { Archives, OpenArchive } from './archives.js';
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

export async function learnFromPacking(
  archives: Archives,
  report: PackReport,
  sources: string[],
  before?: OpenArchive,
): Promise<void> {
  const { listed, entries } = before
    ? await listWithNotes(report.archive, [...before.entries, ...report.entries])
    : { listed: await info(report.archive), entries: report.entries };
  const catalogued = new Set(listed.omitted.map(({ path }) => path));
  const { device, threads, elapsedMs, stageMs } = report;
  const warnings = report.warnings.map(inWindowWords);
  await archives.keep(listed, entries, {
    sources: withSources(before?.record.sources ?? [], sources),
    packed: { device, threads, elapsedMs, stageMs, warnings },
    lateOmissions: report.omitted.filter(({ path }) => !catalogued.has(path)),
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
  await archives.keep(await info(report.archive, { commit: report.commit }), entries, {
    ...record,
    sources: withSources(record.sources, against),
    checkup: {
      ...soundNow(),
      damage,
      uncommittedBytes,
      outlook: inWindowWords(protectionSentence(report)),
    },
  });
}

/** After a job that has decoded every file of what it wrote: remove or protect. */
export async function learnFromRewriting(
  archives: Archives,
  archive: string,
  before: OpenArchive,
): Promise<void> {
  const { listed, entries } = await listWithNotes(archive, before.entries);
  for (const file of entries) {
    if (file.check === 'damaged') file.warnings = [];
    file.check = file.gzip?.kept === 'content' ? 'content-matched' : 'identical';
  }
  const paths = new Set(entries.map(({ path }) => path));
  const { sources, packed, lateOmissions } = before.record;
  await archives.keep(listed, entries, {
    sources: sources.filter(([name]) => paths.has(name)),
    packed,
    lateOmissions: lateOmissions.filter(({ path }) => paths.has(path)),
    checkup: soundNow(),
  });
}
