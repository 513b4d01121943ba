import type { Archive } from '../archive/archive.js';
import { newDestination, type Destination } from '../archive/destination.js';
import type { Entry, FileEntry } from '../archive/entry.js';
import { savedFrames } from '../archive/saved-frames.js';
import { diskStorage } from '../archive/storage.js';
import { causeOf } from '../errors.js';
import type { PackOptions } from '../options.js';
import { byPath } from '../path-text.js';
import type { Omission, PackReport, PathText } from '../reports.js';
import { reportOf } from './file-report.js';
import { contentNames, type ContentNames } from './gzip-names.js';
import { unwrapGzips } from './gzip-unwrap.js';
import type { Input } from './input.js';
import { runJob, type Job } from './job.js';
import { Packer, type PackerSetup } from './packer.js';
import { Planner } from './plan.js';
import { scan } from './scan.js';
import { writingTo, type PendingCommit } from './write-commit.js';

/** What one commit is to take in. */
export interface Intake {
  files: Input[];
  /** Entries that need no frames. */
  others: Entry[];
  omitted: Omission[];
  /** What earlier commits left out, and this one says nothing new of. */
  earlierOmitted?: Omission[];
  unchanged?: PathText[];
  held?: Map<string, FileEntry>;
  firstSeries?: number;
  contentNames: ContentNames;
}

/** The sources that are no longer as they were read. The archive holds them as they were. */
async function changedSince(inputs: Input[], job: Job): Promise<Omission[]> {
  const changed: Omission[] = [];
  for (const input of inputs) {
    const { path } = input.attributes;
    try {
      if (input.changed()) {
        changed.push({ path, reason: 'it changed after it was packed', missing: true });
      }
    } catch (error) {
      const reason = `it was packed, but can no longer be checked for changes: ${causeOf(error)}`;
      changed.push({ path, reason, missing: true });
    }
    await job.advance();
  }
  return changed;
}

/** Plans, codes and commits an intake. `pack` and `add` both end here. */
export async function commitIntake(
  intake: Intake,
  { job, destination, pending, before }: CommitSite,
  options: PackOptions,
): Promise<PackReport> {
  const planner = new Planner(job, intake.firstSeries);
  const plans = await planner.plan(intake.files);
  const scanMs = job.elapsedMs;

  const { writer } = pending;
  const setup: PackerSetup = {
    job,
    planner,
    output: writer,
    held: intake.held,
    before,
    saved: options.resume
      ? savedFrames(destination.file.descriptor, writer.start, writer.nextFrame)
      : undefined,
    onFile: options.onFile,
  };
  const unwrapped = await unwrapGzips(plans, intake.contentNames, setup);
  const { files, omitted, measures } = await new Packer(setup).pack(unwrapped);
  const codeMs = job.elapsedMs - scanMs;

  const entries = [...intake.others];
  const reports = entries.map((entry) => reportOf(entry, { check: 'identical' }));
  for (const file of files) {
    const entry = file.entry();
    entries.push(entry);
    reports.push(file.report(entry));
  }
  const leftOut = [...intake.omitted, ...omitted];
  const info = await pending.complete({
    entries: entries.sort(byPath),
    omitted: [...(intake.earlierOmitted ?? []), ...leftOut].sort(byPath),
    parityPercent: options.parity ?? before?.last.commit.root.parity ?? 0,
  });
  const changed = await changedSince(
    files.map(({ plan }) => plan.input),
    job,
  );

  return {
    ...info,
    omitted: [...leftOut, ...changed].sort(byPath),
    entries: reports.sort(byPath),
    unchanged: intake.unchanged ?? [],
    warnings: destination.warnings,
    device: 'CPU',
    threads: job.threads,
    elapsedMs: job.elapsedMs,
    stageMs: { scan: scanMs, code: codeMs, ...pending.stageMs },
    measures,
  };
}

export interface CommitSite {
  job: Job;
  destination: Destination;
  pending: PendingCommit;
  before?: Archive;
}

/** Packs files and folders into a new archive, and checks that every byte comes back. */
export function pack(
  sources: string[],
  archive: string,
  options: PackOptions = {},
): Promise<PackReport> {
  return runJob(options, async (job) => {
    job.pool.start();
    const found = await scan(sources, job, [archive, `${archive}.partial`]);
    const intake = { ...found, contentNames: contentNames(found, job) };
    const destination = newDestination(options.storage ?? diskStorage, archive, options);
    return writingTo(destination, job, (begin) =>
      commitIntake(intake, { job, destination, pending: begin() }, options),
    );
  });
}
