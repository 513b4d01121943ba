import { createHash } from 'node:crypto';
import type { Archive } from '../archive/archive.js';
import { isFile } from '../archive/catalog/entry.js';
import { withArchive } from '../archive/open-archive.js';
import { inRuns } from '../base/collections.js';
import { ColdframeError } from '../base/errors.js';
import { byPath, type PathText } from '../base/path-text.js';
import { checksumList } from '../export/checksums.js';
import { csvReport } from '../export/csv.js';
import { htmlReport } from '../export/html.js';
import { BATCH_ENTRIES } from '../files/entry-sink.js';
import { PartNeeds } from '../files/needed-parts.js';
import { selectEntries } from '../files/select-entries.js';
import { READ_OPTIONS, type ReadOptions } from '../options.js';
import { absentPartsSentence } from '../part-words.js';
import { runJob, type Job } from '../pipeline/job.js';
import { streamFiles } from '../pipeline/restore/recover.js';
import { totalBytes } from '../pipeline/restore/recovery.js';
import type { FileReport, NeededPart, Omission, VerifyReport } from '../reports.js';
import { info, type Listing } from './list.js';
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
  /** Of a set: the parts that are not here. Their files are unchecked, and a list of MD5s lacks them. */
  absentParts?: NeededPart[];
}

function sha256List(archive: Archive): Report {
  const { catalog } = archive;
  const lists = [checksumList([], catalog.omitted)];
  for (const entries of inRuns(catalog.entries(), BATCH_ENTRIES)) {
    const hashes = entries
      .filter(isFile)
      .map(({ path, content }) => ({ path, hash: content.sha256 }));
    lists.push(checksumList(hashes, []));
  }
  const damaged = archive.damage.length > 0;
  return { bytes: Buffer.concat(lists), damaged, omitted: catalog.omitted, absentParts: [] };
}

async function md5List(archive: Archive, job: Job): Promise<Report> {
  const needs = new PartNeeds(archive);
  const files = selectEntries(archive)
    .filter(isFile)
    .filter((file) => !needs.note(file));
  const hashes: { path: PathText; hash: string }[] = [];
  job.begin('verifying', totalBytes(files), files.length);
  await streamFiles(archive, files, job, ({ path }) => {
    const md5 = createHash('md5');
    return {
      write: (parts) => parts.forEach((part) => md5.update(part)),
      end: ({ damage }) => void (damage ?? hashes.push({ path, hash: md5.digest('hex') })),
    };
  });
  const damaged = hashes.length < files.length || archive.damage.length > 0;
  const [{ omitted }, absentParts] = [archive.catalog, needs.absent];
  // Whoever checks the list must be able to see that it lacks some files.
  const note =
    absentParts.length > 0 ? `# ${absentPartsSentence('A full list', absentParts)}\n` : '';
  const bytes = Buffer.concat([Buffer.from(note), checksumList(hashes.sort(byPath), omitted)]);
  return { bytes, damaged, omitted, absentParts };
}

/** A record calls a file whose part is away unchecked, and not damaged. */
function withoutAbsence(found: VerifyReport): Listing & Pick<Report, 'absentParts'> {
  const isMissing = new Set(
    found.parts.flatMap(({ name, status }) => (status === 'missing' ? name : [])),
  );
  const absentParts = (found.set?.parts ?? [])
    .filter(({ name }) => isMissing.has(name))
    .map(({ name, bytes, files }) => ({ name, bytes, files, present: false }));
  const isAway = ({ check, parts }: FileReport): boolean =>
    check === 'damaged' && parts.some((name) => isMissing.has(name));
  return {
    ...found,
    entries: found.entries.map((entry) =>
      isAway(entry) ? { ...entry, check: 'unchecked' } : entry,
    ),
    damage: found.damage.filter(({ part = '' }) => !isMissing.has(part)),
    absentParts,
  };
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
      withArchive(archive, options, (open) =>
        format === 'md5sum' ? md5List(open, job) : sha256List(open),
      ),
    );
  }
  const { entries, absentParts, ...facts } = options.entries
    ? { ...(await info(archive, options)), entries: options.entries, absentParts: [] }
    : withoutAbsence(await verify(archive, { ...options, onEntries: undefined }));
  return {
    bytes: format === 'csv' ? csvReport(entries, facts.omitted) : htmlReport(facts, entries),
    omitted: facts.omitted,
    absentParts,
    damaged: facts.damage.length > 0 || entries.some(({ check }) => check === 'damaged'),
  };
}
