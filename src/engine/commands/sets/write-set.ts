// `pack` and `add` of a set on one machine: the same steps as on a cluster, one after another.
import { withArchive } from '../../archive/open-archive.js';
import { DEFAULT_PARITY } from '../../archive/parity/protection.js';
import { archivesInFolder } from '../../archive/set/places.js';
import { requireNoNeededStrays } from '../../archive/set/strays.js';
import { WorkFolder } from '../../archive/set/work-folder.js';
import { notYetNamed } from '../../archive/writing/unnamed.js';
import { sum } from '../../base/collections.js';
import { ColdframeError, damage } from '../../base/errors.js';
import { byPath } from '../../base/path-text.js';
import { withOmissions } from '../../files/file-report.js';
import type { AddOptions, PackOptions } from '../../options.js';
import { idleReport } from '../../pipeline/commit/idle-report.js';
import type { Job } from '../../pipeline/job.js';
import { placeWarnings } from '../../pipeline/scan/archive-place.js';
import { finishSet, type FinishedSet } from '../../pipeline/sets/finish-set.js';
import { runShare } from '../../pipeline/sets/run-share.js';
import { SetJob, type PlanOrder } from '../../pipeline/sets/set-job.js';
import type { FileReport, PackReport } from '../../reports.js';
import { requireRoomFor } from '../../runtime/entry-limit.js';
import { memoryWarnings } from '../../runtime/memory-budget.js';
import { finishedPack } from '../pack/finished-pack.js';
import { NewSet, requireFreeName } from './new-set.js';
import { failureIn, takeOver } from './take-over.js';

type Outcome = FinishedSet & Pick<PackReport, 'entries' | 'stageMs'>;

async function runAll(set: SetJob, path: string, job: Job, options: PackOptions): Promise<Outcome> {
  const { shares } = set.plan;
  const entries: FileReport[] = [];
  const { onFile, onEntries = (some) => some.forEach((one) => entries.push(one)) } = options;
  if (!options.onEntries) requireRoomFor(sum(shares, ({ items }) => items));
  const totals = {
    totalBytes: sum(shares, ({ bytes }) => bytes),
    totalFiles: sum(shares, ({ files }) => files),
  };
  const scan = job.elapsedMs;
  let [doneBytes, doneFiles, readBack] = [0, 0, 0];
  for (const [at, { bytes, files }] of shares.entries()) {
    const progress = { stage: 'packing', doneBytes, doneFiles, ...totals } as const;
    readBack += (await runShare(set, at + 1, job, { onFile, onEntries, progress })).readBackMs;
    [doneBytes, doneFiles] = [doneBytes + bytes, doneFiles + files];
  }
  const packed = job.elapsedMs;
  const finished = await finishSet(set, path, job);
  return {
    ...finished,
    entries: withOmissions(entries.sort(byPath), finished.omitted),
    stageMs: { scan, code: packed - scan - readBack, commit: job.elapsedMs - packed, readBack },
  };
}

export function setReport(
  path: string,
  job: Job,
  outcome: Partial<Outcome>,
  ...more: string[][]
): Promise<PackReport> {
  const warnings = [
    ...new Set([outcome.warnings ?? [], memoryWarnings(job.options.memory), ...more].flat()),
  ];
  return withArchive(path, { keyring: job.keyring }, (open) => ({
    ...idleReport(open, job),
    ...outcome,
    warnings,
  }));
}

/** Resumes the job that a new set's locked folder holds, or plans one. */
export async function planNewSet(
  { path, work }: NewSet,
  order: Pick<PlanOrder, 'sources' | 'isShared' | 'warnings'> & {
    options: PackOptions;
  },
  job: Job,
): Promise<SetJob> {
  const { sources, options, warnings } = order;
  const resumed = await takeOver(work, { command: 'pack', path, sources, options }, job, warnings);
  const lacked =
    resumed?.encryption && job.keyring.lackedBy(resumed.encryption, options.recipients);
  if (lacked) {
    const message = `A resumed job keeps its keys, and ${lacked} is not among them. Finish the job without it, and then add it.`;
    throw new ColdframeError('failed', message);
  }
  if (resumed) return resumed;
  if (archivesInFolder(work.folder).length > 0) {
    const message = `${work.folder} holds parts that no job accounts for. Move or delete it.`;
    throw new ColdframeError('failed', message);
  }
  const { partSize, parity = DEFAULT_PARITY } = options;
  if (partSize === undefined)
    throw new ColdframeError(
      'usage',
      `There is no job to resume at ${path}, and a new set needs a part size.`,
    );
  const encryption = options.encrypt ? job.keyring.newEncryption(options.recipients) : undefined;
  warnings.push(...placeWarnings(sources, path, options));
  return SetJob.plan(work, { ...order, path, partSize, parity, encryption }, job);
}

export async function packSet(
  sources: string[],
  path: string,
  options: PackOptions,
  job: Job,
): Promise<PackReport> {
  const made = new NewSet(path, options.storage);
  const finished =
    options.resume && !made.isBegun && (await finishedPack(sources, path, job, options));
  if (finished) return { ...finished, warnings: [...finished.warnings, ...made.oldSetWarnings()] };
  if (!made.hasIndex) requireFreeName(path, options.force);
  const warnings = made.lock();
  let outcome: Outcome | undefined;
  try {
    if (!made.hasIndex) {
      const set = await planNewSet(made, { sources, options, warnings }, job);
      outcome = await runAll(set, path, job, options);
    } else if (options.resume) await made.work.sweep();
    else {
      throw new ColdframeError('failed', notYetNamed('a set', path));
    }
  } catch (error) {
    throw await failureIn(made.work, path, error);
  } finally {
    made.release();
  }
  if (outcome) return setReport(path, job, outcome, warnings, await made.name(options));
  // Only the sources can tell whether the set that was left is theirs.
  const left = await finishedPack(sources, made.work.folder, job, { ...options, force: false });
  const { entries } = left as PackReport;
  return setReport(path, job, { entries }, warnings, await made.name(options));
}

export async function addToSet(
  folder: string,
  sources: string[],
  options: AddOptions,
  job: Job,
): Promise<PackReport> {
  const { keyring } = job;
  // Nothing is written into a folder that is no set.
  await withArchive(folder, { keyring }, (open) => open.requireSound());
  const work = new WorkFolder(folder, options.storage);
  const warnings = work.lock();
  try {
    const resumed = await takeOver(
      work,
      { command: 'add', path: folder, sources, options },
      job,
      warnings,
    );
    const set =
      resumed ??
      (await withArchive(folder, { keyring }, (before) => {
        const { encryption, set: record } = before;
        if (!encryption && (options.encrypt || options.recipients?.length))
          throw new ColdframeError(
            'usage',
            `${folder} is not encrypted, so nothing that is added to it can be.`,
          );
        requireNoNeededStrays(before);
        const listed = new Set(record?.parts.map(({ name }) => name));
        const stray = archivesInFolder(folder).find((name) => !listed.has(name));
        if (stray !== undefined || !record)
          throw damage(
            `${folder} holds ${stray}, which its index does not list. Verify the set first.`,
          );
        warnings.push(...placeWarnings(sources, folder, options));
        const partSize = options.partSize ?? record.partSize;
        const parity = Math.max(options.parity ?? 0, before.last.commit.root.parity);
        const order = { sources, path: folder, before, encryption, warnings };
        return SetJob.plan(work, { ...order, options, partSize, parity }, job);
      }));
    return await setReport(folder, job, await runAll(set, folder, job, options), warnings);
  } catch (error) {
    throw await failureIn(work, folder, error);
  } finally {
    work.release();
  }
}
