import { createHash } from 'node:crypto';
import { withArchive, type Archive } from '../archive/archive.js';
import { isFile } from '../archive/catalog/entry.js';
import { ColdframeError } from '../base/errors.js';
import { byPath, type PathText } from '../base/path-text.js';
import { checksumList } from '../export/checksums.js';
import { csvReport } from '../export/csv.js';
import { htmlReport } from '../export/html.js';
import { selectEntries } from '../files/select-entries.js';
import { READ_OPTIONS, type ReadOptions } from '../options.js';
import { runJob, type Job } from '../pipeline/job.js';
import { streamFiles } from '../pipeline/restore/recover.js';
import { totalBytes } from '../pipeline/restore/recovery.js';
import type { FileReport, Omission } from '../reports.js';
import { info } from './list.js';
import { verify } from './verify/verify.js';

export const REPORT_FORMATS = ['csv', 'html', 'sha256sum', 'md5sum'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export interface ReportOptions extends ReadOptions {
  /** @internal The rows of an earlier job on this commit, which spare CSV and HTML a verification. */
  entries?: FileReport[];
}

export interface Report {
  bytes: Uint8Array;
  /** Whether damage was met. A list of MD5s then lacks the damaged files. */
  damaged: boolean;
  /** What was never packed. The report names it too. */
  omitted: Omission[];
}

async function checksums(archive: Archive, format: ReportFormat, job: Job): Promise<Report> {
  const files = selectEntries(archive).filter(isFile);
  let hashes: { path: PathText; hash: string }[] = [];
  if (format === 'sha256sum') {
    hashes = files.map(({ path, content }) => ({ path, hash: content.sha256 }));
  } else {
    job.begin('verifying', totalBytes(files), files.length);
    await streamFiles(archive, files, job, ({ path }) => {
      const md5 = createHash('md5');
      return {
        write: (parts) => parts.forEach((part) => md5.update(part)),
        end: ({ damage }) => void (damage ?? hashes.push({ path, hash: md5.digest('hex') })),
      };
    });
  }
  const damaged = hashes.length < files.length || archive.damage.length > 0;
  const { omitted } = archive.catalog;
  return { bytes: checksumList(hashes.sort(byPath), omitted), damaged, omitted };
}

export async function report(
  archive: string,
  format: ReportFormat,
  options: ReportOptions = {},
): Promise<Report> {
  if (!REPORT_FORMATS.includes(format)) {
    throw new ColdframeError('usage', `The format must be one of ${REPORT_FORMATS.join(', ')}.`);
  }
  if (format === 'sha256sum' || format === 'md5sum') {
    return runJob(READ_OPTIONS, options, (job) =>
      withArchive(archive, options, (open) => checksums(open, format, job)),
    );
  }
  const { entries, ...facts } = options.entries
    ? { ...(await info(archive, options)), entries: options.entries }
    : await verify(archive, options);
  return {
    bytes: format === 'csv' ? csvReport(entries, facts.omitted) : htmlReport(facts, entries),
    omitted: facts.omitted,
    damaged: facts.damage.length > 0 || entries.some(({ check }) => check === 'damaged'),
  };
}
