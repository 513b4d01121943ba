import type { EngineReplies } from '../contract/replies.js';
import type { ArchiveRef, EngineRequests } from '../contract/requests.js';
import { csvReport } from '../engine/export/csv.js';
import { htmlReport } from '../engine/export/html.js';
import { requireReportPlace } from '../engine/export/save-report.js';
import { type Report, report, saveReport as saveToDisk } from '../engine/index.js';
import { partsNotHere, toRecall } from './absent-parts.js';
import type { Archives } from './archives.js';
import { checksIn, isKnownDamaged, type OpenArchive, reportsOf } from './open-commit.js';
import type { Call } from './call.js';
import { verifyAndRecord } from './job-results.js';
import { knownInfoOf } from './summary.js';

const FRESH_CHECK_MS = 60 * 60 * 1000;

/** A report must not pass an old check off as new. */
function hasFreshChecks(open: OpenArchive): boolean {
  const checks = checksIn(open);
  return !!checks && Date.now() - Date.parse(checks.time) < FRESH_CHECK_MS;
}

function isFreshlyChecked(open: OpenArchive): boolean {
  if (!hasFreshChecks(open) || open.copy.damage.length > 0) return false;
  return open.entries.every(({ type, check }) => type !== 'file' || check !== 'unchecked');
}

async function checkedReport(
  archives: Archives,
  view: ArchiveRef,
  format: 'html' | 'csv',
  call: Call,
): Promise<Report> {
  const before = await archives.reread(view);
  // A verification would call them damage.
  const absentParts = partsNotHere(before);
  if (absentParts.length === 0 && !isFreshlyChecked(before))
    await verifyAndRecord(archives, view, call);
  const open = await archives.reread(view);
  const info = knownInfoOf(open);
  const entries = await reportsOf(open);
  if (absentParts.length > 0 && !hasFreshChecks(open))
    for (const entry of entries) if (entry.check !== 'damaged') entry.check = 'unchecked';
  return {
    bytes: format === 'csv' ? csvReport(entries, info.omitted) : htmlReport(info, entries),
    omitted: info.omitted,
    absentParts,
    damaged: isKnownDamaged(open),
  };
}

async function checksumReport(
  archives: Archives,
  view: ArchiveRef,
  format: 'sha256sum' | 'md5sum',
  call: Call,
): Promise<Report> {
  const open = await archives.reread(view);
  const made = await report(view.archive, format, {
    commit: view.commit,
    shownDigest: view.digest,
    ...call,
  });
  if (made.damaged) await archives.distrust(view.archive);
  return { ...made, damaged: made.damaged || isKnownDamaged(open) };
}

/** Saves a report that says what the window says. */
export async function saveReport(
  archives: Archives,
  { format, output, ...view }: EngineRequests['report'],
  call: Call,
): Promise<EngineReplies['report']> {
  // The save dialog has asked already.
  const leave = requireReportPlace(view.archive, output, { ...call, force: true });
  const {
    bytes,
    damaged,
    absentParts = [],
  } = format === 'html' || format === 'csv'
    ? await checkedReport(archives, view, format, call)
    : await checksumReport(archives, view, format, call);
  saveToDisk(view.archive, output, bytes, leave);
  return { damaged, absent: toRecall(absentParts) };
}
