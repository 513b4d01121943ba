import { randomUUID } from 'node:crypto';
import { rename, rm, stat, writeFile } from 'node:fs/promises';
import type { EngineReplies } from '../contract/replies.js';
import type { ArchiveRef, EngineRequests } from '../contract/requests.js';
import { causeOf } from '../engine/errors.js';
import { csvReport } from '../engine/export/csv.js';
import { htmlReport } from '../engine/export/html.js';
import { ColdframeError, type Report, report } from '../engine/index.js';
import { type Archives, isKnownDamaged, type OpenArchive } from './archives.js';
import type { Call } from './call.js';
import { verifyAndLearn } from './learning.js';
import { knownInfoOf } from './summary.js';

const FRESH_CHECK_MS = 60 * 60 * 1000;

/** A report must not pass an old check off as new. */
function isFreshlyChecked({ entries, record: { checkup } }: OpenArchive): boolean {
  if (!checkup || checkup.damage.length > 0) return false;
  const fresh = Date.now() - Date.parse(checkup.time) < FRESH_CHECK_MS;
  return fresh && entries.every(({ check }) => check !== 'unchecked');
}

async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all(
    [first, second].map((path) => stat(path, { bigint: true }).catch(() => null)),
  );
  return !!a && a.ino === b?.ino && a.dev === b.dev;
}

/** Half a list of checksums would pass `sha256sum -c`, so the name comes last. */
async function writeWhole(path: string, bytes: Uint8Array): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new ColdframeError('failed', `Cannot write ${path}: ${causeOf(error)}.`);
  }
}

async function checkedReport(
  archives: Archives,
  view: ArchiveRef,
  format: 'html' | 'csv',
  call: Call,
): Promise<Report> {
  if (!isFreshlyChecked(await archives.reread(view))) await verifyAndLearn(archives, view, call);
  const open = await archives.reread(view);
  return {
    bytes: format === 'csv' ? csvReport(open.entries) : htmlReport(knownInfoOf(open), open.entries),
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
  const { bytes, damaged } = await report(view.archive, format, { commit: view.commit, ...call });
  if (damaged) await archives.distrust(view.archive);
  return { bytes, damaged: damaged || isKnownDamaged(open) };
}

/** Saves a report that says what the window says. */
export async function saveReport(
  archives: Archives,
  { format, output, ...view }: EngineRequests['report'],
  call: Call,
): Promise<EngineReplies['report']> {
  if (await isSameFile(output, view.archive)) {
    throw new ColdframeError('usage', 'A report cannot take the place of its archive.');
  }
  const { bytes, damaged } =
    format === 'html' || format === 'csv'
      ? await checkedReport(archives, view, format, call)
      : await checksumReport(archives, view, format, call);
  await writeWhole(output, bytes);
  return { damaged };
}
