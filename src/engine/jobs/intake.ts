import type { Archive } from '../archive/archive.js';
import type { Destination } from '../archive/destination.js';
import type { Entry, FileEntry } from '../archive/entry.js';
import { savedFrames } from '../archive/saved-frames.js';
import type { PackOptions } from '../options.js';
import { byPath } from '../path-text.js';
import type { FileReport, Omission, PackReport, PathText } from '../reports.js';
import { changedSince } from './changed-since.js';
import { reportOf } from './file-report.js';
import type { ContentNames } from './gzip-names.js';
import { unwrapGzips } from './gzip-unwrap.js';
import type { Input } from './input.js';
import type { Job } from './job.js';
import { Packer, type PackerSetup } from './packer.js';
import { Planner, type PlannedFile } from './plan.js';
import type { PendingCommit } from './write-commit.js';

/** What one commit is to take in. */
export interface Intake {
  /** The sources' names in the archive. */
  names: PathText[];
  /** Emptied as they are planned, so that each can be let go in its turn. */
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
  /** Looks for changes in the sources, other than in `files`. */
  lookAgain: () => Promise<Omission[]>;
}

/** Something that the commit lists. Its entry and report are made when they are needed. */
interface Item {
  path: PathText;
  plan?: PlannedFile;
  entry(): Entry;
  report(): FileReport;
}

function plainItem(entry: Entry): Item {
  return {
    path: entry.path,
    entry: () => entry,
    report: () => reportOf(entry, { check: 'identical' }),
  };
}

function* sourcesOf(items: Item[]): Generator<[PathText, Input]> {
  for (const { path, plan } of items) if (plan) yield [path, plan.input];
}

/** Plans, codes and commits an intake. `pack` and `add` both end here. */
export async function commitIntake(
  intake: Intake,
  { job, destination, pending, before }: CommitSite,
  options: PackOptions,
): Promise<PackReport> {
  job.pool.expect(intake.files.reduce((sum, { size }) => sum + size, 0));
  const planner = new Planner(job, intake.firstSeries);
  const plans = await planner.plan(intake.files.splice(0));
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
  const unwrapped = await unwrapGzips(plans.splice(0), intake.contentNames, setup);
  const { files, omitted, measures } = await new Packer(setup).pack(unwrapped.splice(0));
  const codeMs = job.elapsedMs - scanMs;

  const items = [...intake.others.map(plainItem), ...files.splice(0)].sort(byPath);
  const leftOut = [...intake.omitted, ...omitted];
  const { exclude = [], followLinks = false } = options;
  const info = await pending.complete({
    entries: {
      length: items.length,
      *[Symbol.iterator]() {
        for (const item of items) yield item.entry();
      },
    },
    omitted: [...(intake.earlierOmitted ?? []), ...leftOut].sort(byPath),
    sources: [
      ...(before?.catalog.sources.filter(({ name }) => !intake.names.includes(name)) ?? []),
      ...(exclude.length > 0 || followLinks ? intake.names : []).map((name) => ({
        name,
        exclude,
        followLinks,
      })),
    ],
    parityPercent: options.parity ?? before?.last.commit.root.parity ?? 0,
  });
  const changed = [...(await changedSince(sourcesOf(items), job)), ...(await intake.lookAgain())];
  // Each item is let go as its report is made: there may be millions.
  const reports: FileReport[] = [];
  for (let item = items.pop(); item; item = items.pop()) reports.push(item.report());

  return {
    ...info,
    omitted: [...leftOut, ...changed].sort(byPath),
    entries: reports.reverse(),
    unchanged: intake.unchanged ?? [],
    warnings: destination.warnings,
    device: job.dispatcher.description,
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
