import type { Archive } from '../../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../../archive/catalog/entry.js';
import { absentSentence } from '../../archive/set/part-files.js';
import { sum } from '../../base/collections.js';
import { byPath, type PathText } from '../../base/path-text.js';
import { reportOf } from '../../files/file-report.js';
import { PartNeeds } from '../../files/needed-parts.js';
import type { Job } from '../../pipeline/job.js';
import { recoverFilesOnAnyDevice } from '../../pipeline/restore/recover.js';
import type { Checked, FileReport } from '../../reports.js';

export function checkedReport(entry: Entry, recoveryMs: number | null, fault?: string): FileReport {
  return fault === undefined
    ? reportOf(entry, { recoveryMs, check: 'identical' })
    : reportOf(entry, { recoveryMs, check: 'damaged', warnings: [`It is damaged: ${fault}.`] });
}

export function damagedAmong(reports: FileReport[]): PathText[] {
  return reports.filter(({ check }) => check === 'damaged').map(({ path }) => path);
}

export function checkedAmong(reports: FileReport[]): Checked {
  return {
    files: sum(reports, ({ type }) => Number(type === 'file')),
    bytes: sum(reports, ({ originalBytes }) => originalBytes),
    byContent: sum(reports, ({ check }) => Number(check === 'content-matched')),
  };
}

export function allChecked(counts: Checked[]): Checked {
  const total = (field: keyof Checked): number => sum(counts, (one) => one[field]);
  return { files: total('files'), bytes: total('bytes'), byContent: total('byContent') };
}

/** Decodes each file and matches it with its SHA-256. The reports are in path order. */
export async function checkEntries(
  open: Archive,
  entries: Entry[],
  job: Job,
): Promise<FileReport[]> {
  const needs = open.set && new PartNeeds(open);
  const reports: FileReport[] = [];
  const files: FileEntry[] = [];
  for (const entry of entries) {
    const absent = needs?.note(entry);
    if (isFile(entry) && !absent) files.push(entry);
    else reports.push(checkedReport(entry, null, absent && absentSentence(absent)));
  }
  await recoverFilesOnAnyDevice(open, files, job, {
    done: ({ entry, recoveryMs, damage }) =>
      void reports.push(checkedReport(entry, recoveryMs, damage?.message)),
  });
  return reports.sort(byPath);
}
