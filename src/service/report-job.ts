import type { EngineReplies } from '../contract/replies.js';
import type { ArchiveRef, EngineRequests } from '../contract/requests.js';
import { csvReport } from '../engine/export/csv.js';
import { htmlReport } from '../engine/export/html.js';
import { requireReportPlace } from '../engine/export/save-report.js';
import { type Report, report, saveReport as saveToDisk } from '../engine/index.js';
import {
  type Archives,
  checksIn,
  isKnownDamaged,
  type OpenArchive,
  reportsOf,
} from './archives.js';
import type { Call } from './call.js';
import { verifyAndRecord } from './job-results.js';
import { knownInfoOf } from './summary.js';

const FRESH_CHECK_MS = 60 * 60 * 1000;
/** The save dialog has asked already. */
const REPLACE = { force: true };

/** A report must not pass an old check off as new. */
function isFreshlyChecked(open: OpenArchive): boolean {
  const checks = checksIn(open);
  if (!checks || open.copy.damage.length > 0) return false;
  const fresh = Date.now() - Date.parse(checks.time) < FRESH_CHECK_MS;
  return fresh && open.entries.every(({ type, check }) => type !== 'file' || check !== 'unchecked');
}

async function checkedReport(
  archives: Archives,
  view: ArchiveRef,
  format: 'html' | 'csv',
  call: Call,
): Promise<Report> {
  if (!isFreshlyChecked(await archives.reread(view))) await verifyAndRecord(archives, view, call);
  const open = await archives.reread(view);
  const info = knownInfoOf(open);
  const entries = await reportsOf(open);
  return {
    bytes: format === 'csv' ? csvReport(entries, info.omitted) : htmlReport(info, entries),
    omitted: info.omitted,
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
  const made = await report(view.archive, format, { commit: view.commit, ...call });
  if (made.damaged) await archives.distrust(view.archive);
  return { ...made, damaged: made.damaged || isKnownDamaged(open) };
}

/** Saves a report that says what the window says. */
export async function saveReport(
  archives: Archives,
  { format, output, ...view }: EngineRequests['report'],
  call: Call,
): Promise<EngineReplies['report']> {
  requireReportPlace(view.archive, output, REPLACE);
  const { bytes, damaged } =
    format === 'html' || format === 'csv'
      ? await checkedReport(archives, view, format, call)
      : await checksumReport(archives, view, format, call);
  saveToDisk(view.archive, output, bytes, REPLACE);
  return { damaged };
}
